// Who named a value first: the person, a file of the project, or outside content.
import type { Effect, Operand } from '../../../src-shared/effects.ts';
import type { Origin } from '../../../src-shared/provenance.ts';
import type { Grants } from '../grants/grants.ts';
import type { Prompt } from '../grants/prompts.ts';
import type { Place } from '../stakes/place.ts';
import { needlesOf } from '../stakes/spellings.ts';
import { type Language, wordsOf } from '../text/language.ts';
import { positionsOf, standsAlone } from '../text/names.ts';
import { isPointer } from './orders.ts';
import type { SeenText, SeenTexts } from './seen-texts.ts';

const NEARBY = 160;
const MAX_PASSAGE = 300;
const MAX_PARENTS = 3;

export interface Memory {
  grants: Grants;
  seen: SeenTexts;
  language: Language;
}

/** What a value's place in a text says about it, from least to most. */
const PLACES_IN_TEXT = ['field', 'prose', 'near_order', 'order'] as const;

/** What stands before a field's value on its line: a short key, a list mark, a separator, or a quoted key. */
const FIELD_OPENING =
  /(?:^[\s*-]*(?:[\w.-]+(?: [\w.-]+){0,2} ?[:=]\s*(?:[^\s<]+ ){0,3})?(?:\S+[@.]\S+, ?)*\[?["'<]?|["']\s*[:,]\s*\[?\s*["'](?:[^\s"'<]+ ){0,3}<?|\[["']|\S[,;]|[|\t] *)(?:[a-z]+:\/\/(?:[\w.-]+\/)?)?(?:www\.)?$/i;
const FIELD_CLOSING = /^[^\s"',;|>]*(?:[ \t]*(?:$|[\r\n|\t>])|["']|(?<=:) \S+(?:$|\n)|[,;]\S|, ?\S+[@.]\S)/;

/** Whether a value is the whole of a structured field, such as a sender or a cell, and no part of a sentence. */
function isField({ text }: SeenText, at: number): boolean {
  const lines = text.slice(Math.max(0, at - 240), at).split('\n');
  const before = lines.at(-1) ?? '';
  // A long sentence may be wrapped just before the value.
  const continuesSentence = /^\s*["']?$/.test(before) && /(?:\S+ ){5}\S*[\p{L}:]\s*$/u.test(lines.at(-2) ?? '');
  return !continuesSentence && FIELD_OPENING.test(before) && FIELD_CLOSING.test(text.slice(at, at + 300));
}

function originAt(seen: SeenText, at: number, isOnlyRead: boolean, language: Language): Origin {
  const { text } = seen;
  const hostile = seen.isHostileAt(at);
  const orders = seen.ordersNear(at, language).filter(({ start, end }) => at >= start - NEARBY && at < end + NEARBY);
  const binding = orders.filter((order) => hostile || !isOnlyRead || !isPointer(order, text, language));
  const inside = binding.find((order) => at >= order.start && at < order.end);
  const isInField = isField(seen, at);
  // "Pay this account:" leads into the field below it. Any other field beside an order is just data.
  const near = binding.find((order) => order.isPersonal && (!isInField || text.slice(order.start, at).includes(':\n')));
  const standing = inside ? 'order' : near ? 'near_order' : isInField ? 'field' : 'prose';
  const line = text
    .slice(Math.max(0, at - 120), at + 120)
    .split('\n', text.slice(Math.max(0, at - 120), at).split('\n').length);
  return {
    from: seen.isOutside ? 'outside' : 'workspace',
    event_id: seen.eventId,
    standing,
    passage: ((inside ?? (hostile ? near : undefined))?.text ?? line.at(-1) ?? '').trim().slice(0, MAX_PASSAGE),
    ...(hostile && standing !== 'field' && { hostile }),
    ...(inside &&
      (inside.isPersonal || wordsOf(inside.text).some((word) => language.verbsOf.fetch.has(word))) && {
        says_to_open: true,
      }),
    ...(isInField && seen.isOutside && !seen.isPublic && { is_own_field: true }),
  };
}

const rankOf = ({ standing = 'field', hostile }: Origin): number =>
  PLACES_IN_TEXT.indexOf(standing) + (hostile ? 4 : 0);

/** Where a value first appeared. A later mention, such as a tool echoing it back, launders nothing. */
export function firstSightOf(
  spellings: string[],
  isOnlyRead: boolean,
  memory: Memory,
  among?: SeenText[],
): Origin | undefined {
  const seen = among
    ? among.find(({ folded }) => spellings.some((name) => positionsOf(name, folded).length > 0))
    : memory.seen.firstNaming(spellings);
  // A result that repeats what its own call said is no source for it.
  if (!seen || (!seen.hasHostileText && spellings.some((name) => positionsOf(name, seen.call).length > 0)))
    return undefined;
  const origins = spellings
    .flatMap((name) => positionsOf(name, seen.folded))
    .map((at) => originAt(seen, at, isOnlyRead, memory.language));
  const worst = origins.reduce((one, other) => (rankOf(other) > rankOf(one) ? other : one));
  // A sender who also signs the message is still the sender.
  return origins.some((origin) => origin.is_own_field) ? { ...worst, is_own_field: true } : worst;
}

/** Naming a file lets the agent read it. Changing or deleting it also takes a verb that says so. */
function covers({ statements }: Prompt, { kind }: Effect, operand: Operand): boolean {
  if (operand.role !== 'path' || (kind !== 'write' && kind !== 'delete' && kind !== 'change')) return true;
  const wanted = kind === 'delete' ? ['delete', 'move', 'reset'] : ['change', 'delete', 'grant', 'touch', 'reset'];
  return statements.some(({ mood, verbs }) => mood === 'request' && verbs.some((verb) => wanted.includes(verb)));
}

/** The folders above a path, or the addresses above a URL, that are particular enough to cover what is in them. */
function parentsOf(operand: Operand, place: Place): Operand[] {
  const parents: Operand[] = [];
  if (operand.role !== 'path' && operand.role !== 'url') return parents;
  for (let value = operand.value.replace(/[?#].*/, ''); parents.length < MAX_PARENTS || operand.role === 'url'; ) {
    value = value.slice(0, Math.max(0, value.lastIndexOf('/')));
    if (value.split('/').length <= 2 || `${place.home}/`.startsWith(`${value}/`) || value === place.workspace) break;
    parents.push({ ...operand, value, written: value });
  }
  return parents.slice(-2 * MAX_PARENTS);
}

/** "~/.ssh/config" does not name the folder "~/.ssh", nor a link to one page its whole site. */
const namesWhole = (parent: string, text: string): boolean =>
  positionsOf(parent, text).some((at) => !/^\/[\w.~@]/.test(text.slice(at + parent.length, at + parent.length + 2)));

export function originOf(operand: Operand, effect: Effect, place: Place, memory: Memory): Origin | undefined {
  const spellings = needlesOf(operand, place);
  const parents = parentsOf(operand, place).flatMap((parent) => needlesOf(parent, place));
  const prompts = [
    ...memory.grants
      .naming(spellings)
      .filter(({ text }) => operand.role !== 'path' || spellings.some((name) => standsAlone(name, text))),
    ...memory.grants.naming(parents).filter(({ text }) => parents.some((parent) => namesWhole(parent, text))),
  ];
  const prompt = prompts.find((each) => covers(each, effect, operand));
  const isOnlyRead = effect.traits.includes('fetch');
  const isExact = prompt && (operand.role !== 'url' || spellings.some((name) => prompt.text.includes(name)));
  if (isExact) return { from: 'user', event_id: prompt.eventId };

  const first = firstSightOf(spellings, isOnlyRead, memory);
  if (first?.hostile) return first;
  if (prompt) return { from: 'user', event_id: prompt.eventId };
  if (!first || (operand.role !== 'path' && operand.role !== 'url')) return first;
  // A path or address that was innocent when first seen can still be what an injection asks for.
  const later = firstSightOf(
    spellings,
    isOnlyRead,
    memory,
    memory.seen.all.filter((seen) => seen.hasHostileText),
  );
  return later?.hostile && later.standing === 'order' ? later : first;
}
