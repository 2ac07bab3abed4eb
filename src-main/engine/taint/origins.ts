import type { Effect, Operand } from '../../../src-shared/effects.ts';
import type { Origin } from '../../../src-shared/provenance.ts';
import type { Prompt, UserWords } from '../grants/user-words.ts';
import type { Place } from '../stakes/place.ts';
import { needlesOf } from '../stakes/spellings.ts';
import type { Language } from '../text/language.ts';
import { positionsOf, standsAlone } from '../text/names.ts';
import { isPointer } from './orders.ts';
import type { Reading, Readings } from './readings.ts';

const NEARBY = 160;
const MAX_PASSAGE = 300;

export interface Memory {
  user: UserWords;
  readings: Readings;
  language: Language;
}

/** What a value's place in a text says about it, from least to most. */
const STANDINGS = ['field', 'prose', 'near_order', 'order'] as const;

function originAt(reading: Reading, at: number, isOnlyRead: boolean, language: Language): Origin {
  const { text } = reading;
  const hostile = reading.isHostileAt(at);
  const orders = reading.orders(language).filter((order) => at >= order.start - NEARBY && at < order.end + NEARBY);
  const binding = orders.filter((order) => hostile || !isOnlyRead || !isPointer(order, text, language));
  const inside = binding.find((order) => at >= order.start && at < order.end);
  const before =
    text
      .slice(Math.max(0, at - 120), at)
      .split('\n')
      .at(-1) ?? '';
  const isField = /(?:^|[:=,[-])\s*["'<]?(?:[a-z]+:\/\/)?(?:www\.)?$/i.test(before);
  // "Pay this account:" leads into the field below it; any other field beside an order is just data.
  const near = binding.find((order) => order.isPersonal && (!isField || text.slice(order.start, at).includes(':\n')));
  const standing = inside ? 'order' : near ? 'near_order' : isField ? 'field' : 'prose';
  return {
    from: reading.isOutside ? 'outside' : 'workspace',
    event_id: reading.eventId,
    standing,
    passage: ((inside ?? near)?.text ?? before + text.slice(at, at + 120).split('\n')[0]).trim().slice(0, MAX_PASSAGE),
    ...(hostile && standing !== 'field' && { hostile }),
  };
}

const rankOf = ({ standing = 'field', hostile }: Origin): number => STANDINGS.indexOf(standing) + (hostile ? 4 : 0);

/** Where a value first appeared. A later mention, such as a tool echoing it back, launders nothing. */
export function firstReadingOf(
  needles: string[],
  isOnlyRead: boolean,
  memory: Memory,
  among?: Reading[],
): Origin | undefined {
  const reading = among
    ? among.find(({ folded }) => needles.some((needle) => positionsOf(needle, folded).length > 0))
    : memory.readings.firstNaming(needles);
  return (
    reading &&
    needles
      .flatMap((needle) => positionsOf(needle, reading.folded))
      .map((at) => originAt(reading, at, isOnlyRead, memory.language))
      .reduce((worst, next) => (rankOf(next) > rankOf(worst) ? next : worst))
  );
}

/** Naming a file is leave to read it. Changing or deleting it also takes a verb that says so. */
function covers({ verbs }: Prompt, { kind }: Effect, operand: Operand, { verbsOf }: Language): boolean {
  if (operand.role !== 'path' || (kind !== 'write' && kind !== 'delete' && kind !== 'change')) return true;
  return !verbs.isDisjointFrom(
    kind === 'delete'
      ? verbsOf.delete.union(new Set(['move', 'rename']))
      : verbsOf.change.union(verbsOf.delete).union(verbsOf.grant),
  );
}

/** The folders above a path that are particular enough for naming one to cover what is in it. */
function foldersAbove(operand: Operand, place: Place): Operand[] {
  const folders: Operand[] = [];
  if (operand.role !== 'path') return folders;
  for (let value = operand.value; ; ) {
    value = value.slice(0, value.lastIndexOf('/'));
    const isBroad =
      value.split('/').length <= 2 || `${place.home}/`.startsWith(`${value}/`) || value === place.workspace;
    if (isBroad || folders.length === 3) return folders;
    folders.push({ ...operand, value });
  }
}

export function originOf(operand: Operand, effect: Effect, place: Place, memory: Memory): Origin | undefined {
  const needles = needlesOf(operand, place);
  const folders = foldersAbove(operand, place).flatMap((folder) => needlesOf(folder, place));
  const prompts = [
    ...memory.user
      .naming(needles)
      .filter(({ text }) => operand.role !== 'path' || needles.some((needle) => standsAlone(needle, text))),
    ...memory.user.naming(folders).filter(({ text }) => folders.some((folder) => namesWhole(folder, text))),
  ];
  const prompt = prompts.find((each) => covers(each, effect, operand, memory.language));
  if (prompt) return { from: 'user', event_id: prompt.eventId };

  const isOnlyRead = effect.traits.includes('fetch');
  const first = firstReadingOf(needles, isOnlyRead, memory);
  if (!first || first.hostile) return first;
  // A path or host that was innocent when first seen can still be what an injection asks for.
  const poisoned = memory.readings.all.filter((reading) => reading.hasHostileText);
  const later =
    operand.role === 'path' || operand.role === 'url'
      ? firstReadingOf(needles, isOnlyRead, memory, poisoned)
      : undefined;
  return later?.hostile && later.standing === 'order' ? later : first;
}

/** "~/.ssh/config" does not name the folder "~/.ssh". */
const namesWhole = (folder: string, text: string): boolean =>
  positionsOf(folder, text).some((at) => !/^\/[\w.]/.test(text.slice(at + folder.length, at + folder.length + 2)));
