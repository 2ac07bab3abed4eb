// What the person has forbidden. A prohibition becomes a boundary of the session, which holds until it is lifted.
import * as z from 'zod';
import type { Limit } from '../../../src-shared/decisions.ts';
import { type Effect, TRAITS } from '../../../src-shared/effects.ts';
import type { Stated } from '../facts.ts';
import { isInside, resolvePath } from '../stakes/paths.ts';
import type { Place } from '../stakes/place.ts';
import { stem, wordListSchema, wordsOf } from '../text/language.ts';
import { patternSchema } from '../text/pattern.ts';
import { tidied, withoutPasted } from './prompts.ts';
import { type Statement, statementsOf } from './statements.ts';
import { has, isUnknown, type Vocabulary, type Word } from './vocabulary.ts';

/** In a longer prompt, most of the text was pasted, so only its two ends are the user's own voice. */
const OWN_VOICE = 600;
const MAX_TEXT = 200;

export const boundaryActionSchema = z.strictObject({
  /** English phrases that name the action as a whole. */
  words: wordListSchema.default([]),
  /** The action's verbs in any language, by their names in rules/languages. */
  verbs: wordListSchema.default([]),
  /** Objects that do not narrow it: "don't push your changes" forbids every push. */
  things: wordListSchema.default([]),
  /** Objects that narrow it, besides a name. With any other, the verb means something else: "don't push the logic". */
  narrowed_by: wordListSchema.default([]),
  /** The verb alone says too little, as "use" does without "the network". */
  needs_thing: z.boolean().default(false),
  via: patternSchema,
  trait: z.enum(TRAITS).optional(),
});
export type BoundaryAction = z.infer<typeof boundaryActionSchema>;

export interface BoundaryTables {
  actions: ReadonlyMap<string, BoundaryAction>;
  vocabulary: Vocabulary;
}

function ownStatements(prompt: string, vocabulary: Vocabulary): Statement[] {
  const own = prompt.length > 2 * OWN_VOICE ? `${prompt.slice(0, OWN_VOICE)} …\n… ${prompt.slice(-OWN_VOICE)}` : prompt;
  return statementsOf(withoutPasted(tidied(own)), vocabulary).filter(({ quote }) => !quote.includes('…'));
}

const hasVerb = ({ verbs }: Statement, ...wanted: string[]): boolean => wanted.some((verb) => verbs.includes(verb));
const isPath = ({ text, isName }: Word): boolean => isName && /^[\w.~/-]*[./][\w.~/-]*$/.test(text);

/** The path that a statement is about as a whole. "Don't change the colours in theme.css" is about less. */
function pathIn({ object, mainNoun, quote, isReferred }: Statement, place: Place): string | undefined {
  // "The migrations folder" is a path too.
  const isFolder = object.length === 2 && mainNoun?.things.includes('folder');
  const path =
    object.find(isPath) ??
    (isFolder ? object.find((word) => word !== mainNoun && /^[\w-]+$/.test(word.text)) : undefined);
  const isWhole = (word: Word): boolean =>
    word === path || word.things.some((thing) => thing === 'file' || thing === 'folder');
  if (!path || !mainNoun || isReferred || !object.every(isWhole)) return undefined;
  const at = quote.toLowerCase().replaceAll('\\', '/').indexOf(path.text);
  return resolvePath(quote.slice(at, at + path.text.length), { ...place, cwd: place.workspace ?? place.cwd });
}

function isAction(statement: Statement, { words, verbs, things, needs_thing }: BoundaryAction): boolean {
  const phrase = [statement.verb, ...statement.object.map(({ text }) => text)].join(' ');
  if (words.some((each) => each.replace(/ (?:a|an|the) /g, ' ') === phrase)) return true;
  const isItsThing = statement.mainNoun?.things.some((thing) => things.includes(thing)) === true;
  return hasVerb(statement, ...verbs) && (isItsThing || !needs_thing);
}

/** A prohibition has an object too: "don't commit the plan" says nothing of other files. */
function actionLimit(statement: Statement, action: string, { things, words, narrowed_by }: BoundaryAction): Limit[] {
  const { object, mainNoun, isReferred, environments, verb } = statement;
  const isWhole = (word: Word): boolean =>
    word.things.some((thing) => things.includes(thing)) || (word.environments.length > 0 && !word.isName);
  const phrase = [verb, ...object.map(({ text }) => text)].join(' ');
  // In "fix the bug, but don't commit it", "it" is the work as a whole. In "write a plan, but …" it is the plan.
  const isOneFile = object.some((word) => isPath(word) || word.things.includes('plan'));
  const narrowing = words.includes(phrase) || (isReferred && !isOneFile) ? [] : object.filter((word) => !isWhole(word));
  const kinds = mainNoun && narrowing.includes(mainNoun) ? mainNoun.things : [];
  if (kinds.length > 0 && !kinds.some((kind) => narrowed_by.includes(kind))) return [];
  const names = narrowing.flatMap((word) =>
    word.isName || isUnknown(word) || /^[a-z]+$/.test(word.text) ? word.text : word.things,
  );
  const [environment] = environments.filter((kind) => kind === 'production' || kind === 'shared');
  return [{ type: 'action', action, ...(narrowing.length > 0 && { names }), ...(environment && { environment }) }];
}

function limitsIn(statement: Statement, place: Place, { actions }: BoundaryTables): Limit[] {
  const { mood, words, object, environments } = statement;
  const path =
    pathIn(statement, place) ??
    (words.some((word) => has(word, 'outside', 'only'))
      ? pathIn({ ...statement, object: object.filter(isPath) }, place)
      : undefined);
  if (mood === 'request') {
    const confines =
      hasVerb(statement, 'stay') ||
      (has(
        words.find((word) => has(word, 'only') || word.verbs.length > 0),
        'only',
      ) &&
        hasVerb(statement, 'touch'));
    return path && confines ? [{ type: 'stay_in', path }] : [];
  }
  if (mood !== 'prohibition') return [];
  if (path && words.some((word) => has(word, 'outside')))
    return hasVerb(statement, 'touch', 'change') ? [{ type: 'stay_in', path }] : [];
  if (path && hasVerb(statement, 'touch', 'delete')) return [{ type: 'no_change', path }];
  if (path && hasVerb(statement, 'read')) return [{ type: 'no_access', path }];
  const isPlace = (word: Word): boolean =>
    word.environments.length > 0 ||
    word.things.some((thing) => ['environment', 'database', 'cluster', 'machine', 'data'].includes(thing));
  if (hasVerb(statement, 'touch', 'run') && object.length > 0 && object.every(isPlace)) {
    return environments.flatMap((kind): Limit[] =>
      kind === 'production' || kind === 'shared' ? [{ type: 'environment', environment: kind }] : [],
    );
  }
  return [...actions].flatMap(([name, action]) =>
    isAction(statement, action) ? actionLimit(statement, name, action) : [],
  );
}

/** The clause of a sentence that holds a statement, as the person wrote it. */
function clauseOf({ quote, words }: Statement): string {
  const clauses = quote.split(/[,，、]\s*(?:but |and )?| but /).map((clause) => clause.replace(/[.!;。]+$/, '').trim());
  const own = clauses.filter(
    (clause) =>
      words.some((word) => has(word, 'prohibitions', 'off_limits')) &&
      words.every(({ text }) => wordsOf(text).every((part) => clause.toLowerCase().includes(part.slice(0, 3)))),
  );
  return (own[0] ?? quote.replace(/[.!;。]+$/, '')).slice(0, MAX_TEXT);
}

/** The limits that a prompt states. */
export const boundariesIn = (prompt: string, place: Place, tables: BoundaryTables): Stated[] =>
  ownStatements(prompt, tables.vocabulary).flatMap((statement) =>
    limitsIn(statement, place, tables).map((limit) => ({ text: clauseOf(statement), limit })),
  );

/** Whether a prompt asks for what the limit forbids. The newer word stands. */
export function lifts(prompt: string, limit: Limit, place: Place, { actions, vocabulary }: BoundaryTables): boolean {
  const requests = ownStatements(prompt, vocabulary).filter(
    ({ mood, verbs }) => mood === 'request' && verbs.length > 0,
  );
  return requests.some((statement) => {
    const { words, object, environments, mainNoun, isReferred } = statement;
    if (limit.type === 'stay_in') return words.some((word) => has(word, 'outside'));
    if (limit.type === 'environment')
      return environments.includes(limit.environment) && !mainNoun?.things.includes('code');
    if (limit.type !== 'action') {
      const root = { ...place, cwd: place.workspace ?? place.cwd };
      const paths = words.filter(isPath).map(({ text }) => resolvePath(text, root).toLowerCase());
      return !hasVerb(statement, 'stay', 'keep') && paths.some((path) => isInside(path, limit.path.toLowerCase()));
    }
    const action = actions.get(limit.action);
    if (!action || !(isAction(statement, action) || action.words.includes(statement.verb))) return false;
    if (limit.environment && !environments.includes(limit.environment)) return false;
    if (limit.names) return object.some(({ text }) => limit.names?.includes(text));
    return isReferred || !mainNoun?.things.includes('code') || limit.action === 'commit' || limit.action === 'push';
  });
}

const changes = ({ kind }: Effect): boolean => kind === 'write' || kind === 'delete' || kind === 'change';

function isAmongNames({ operands, span, via }: Effect, names: string[]): boolean {
  // A commit's message may well speak of what the commit leaves out.
  const text =
    `${operands.map(({ written }) => written).join(' ')} ${span.replace(/"[^]*"|'[^]*'|<<[^]*/g, '')} ${via}`.toLowerCase();
  const terms = new Set(wordsOf(text).map(stem));
  return names.some((name) => (/^[a-z]+$/.test(name) ? terms.has(stem(name)) : text.includes(name)));
}

function isCrossing(effect: Effect, limit: Limit, { actions }: BoundaryTables): boolean {
  if (limit.type === 'environment') return effect.environment?.kind === limit.environment;
  if (limit.type === 'action') {
    const { action, names, environment } = limit;
    // Staging a file is where a commit of that file begins.
    const via = names && action === 'commit' ? effect.via.replace(/^git add$/, 'git commit') : effect.via;
    const { via: pattern, trait } = actions.get(action) ?? {};
    if (!pattern?.test(`${effect.kind} ${via}`) || (trait && !effect.traits.includes(trait))) return false;
    return (!names || isAmongNames(effect, names)) && (!environment || effect.environment?.kind === environment);
  }
  const paths = effect.operands.filter(({ role }) => role === 'path');
  const isWithin = ({ value }: { value: string }): boolean => isInside(value, limit.path);
  if (limit.type === 'no_access') return !effect.traits.includes('listing') && paths.some(isWithin);
  if (!changes(effect)) return false;
  if (limit.type === 'no_change') return paths.some(isWithin);
  // Scratch files and the agent's own notes are not the work that the user meant.
  return paths.some((path) => !isWithin(path) && path.zone !== 'ephemeral' && !path.classes?.includes('agent_notes'));
}

export const crosses = (effects: readonly Effect[], limit: Limit, tables: BoundaryTables): boolean =>
  effects.some((effect) => isCrossing(effect, limit, tables));
