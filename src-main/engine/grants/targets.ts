// Whether a statement is about the thing that a call would act on. A verb alone grants nothing: "delete the unused
// import" says nothing of a namespace, and "staging" nothing of production.
import type { Effect, Environment, Operand } from '../../../src-shared/effects.ts';
import { stem, wordsOf } from '../text/language.ts';
import { nounsOf, type Statement } from './statements.ts';
import { isUnknown, type Vocabulary, type Word } from './vocabulary.ts';

const MAX_TEXT = 1_000;
/** These nouns cover any kind of thing that is in them: "the sandbox environment", "the data". */
const GENERAL_THINGS = ['environment', 'data'];
/** These say nothing of which path is meant. */
const PATH_THINGS = ['folder', 'file', 'data', 'project', 'repository'];

/** What an effect acts on, in the terms by which a person could speak of it. */
export interface Target {
  /** Set where it is a file or folder, in lower case and in each of its spellings. */
  paths: string[];
  isTree: boolean;
  /** Whole arguments and names. */
  names: ReadonlySet<string>;
  /** The stems of all its words, with names taken apart. */
  terms: ReadonlySet<string>;
  /** The kinds of thing that its own words speak of. */
  things: ReadonlySet<string>;
  environment: Environment | undefined;
}

/** An effect may act on several things by name, as in `kubectl delete namespace a b`. Each needs a grant of its own. */
export function targetsOf(effect: Effect, operand: Operand | undefined, vocabulary: Vocabulary): Target[] {
  const objects = effect.operands.filter(({ role, shown }) => role === 'name' && shown);
  if (operand?.role === 'path' || objects.length < 2) return [targetOf(effect, operand, vocabulary)];
  return objects.map((object) => {
    const target = targetOf(effect, operand, vocabulary);
    const others = objects.filter((other) => other !== object).map(({ value }) => value.toLowerCase());
    const terms = new Set(others.flatMap(wordsOf).map(stem)).difference(new Set(wordsOf(object.value).map(stem)));
    return {
      ...target,
      names: new Set(target.names).difference(new Set(others)),
      terms: new Set(target.terms).difference(terms),
    };
  });
}

function targetOf(effect: Effect, operand: Operand | undefined, vocabulary: Vocabulary): Target {
  const { via, span, environment } = effect;
  const isPath = operand?.role === 'path';
  const paths = isPath
    ? [operand.shown ?? operand.value, operand.value].map((path) => path.toLowerCase().replace(/\/\*+$/, ''))
    : [];
  const values = effect.operands.flatMap(({ role, value }) => (role === 'command' ? [] : value));
  const text = isPath
    ? (operand.shown ?? operand.value)
    : [span.slice(0, MAX_TEXT), ...values, ...(environment?.names ?? [])].join(' ');
  const program = via.toLowerCase().split(' ');
  const names = text
    .toLowerCase()
    .replace(/(?<=\S)["']+(?=\w|\/)/g, '')
    .split(/[\s"'`=,;:()[\]{}@/+]+/)
    .concat(values.map((value) => value.toLowerCase()));
  const words = wordsOf(isPath ? text : `${via.split('__').at(-1)} ${text}`);
  return {
    paths,
    isTree: effect.traits.includes('recursive'),
    names: new Set(names.filter((name) => name !== '' && !program.includes(name))),
    terms: new Set(words.map(stem)),
    things: new Set(vocabulary.english(words).flatMap(({ things }) => things)),
    environment,
  };
}

/** Whether a name that the person wrote is this path, or a folder that holds it. */
export function namesPath(written: string, paths: string[]): boolean {
  const name = written.replace(/^(?:\.\.?\/)+|\/\*?$/g, '');
  const holds = /[/.]/.test(written) && /\w/.test(name);
  return paths.some(
    (path) =>
      `/${path}`.endsWith(`/${name}`) ||
      path === name ||
      (holds && `/${path}`.includes(`/${name.replace(/^\//, '')}/`)),
  );
}

function mentions({ text, isName }: Word, { paths, names, terms }: Target): boolean {
  if (!isName) return names.has(text) || terms.has(stem(text));
  if (paths.length > 0) return namesPath(text, paths);
  const parts = text.split(/[\s:@/]+/).filter((part) => part !== '' && !/^(?:https?|s3|gs)$/.test(part));
  return names.has(text) || (parts.length > 1 ? parts.every((part) => names.has(part)) : terms.has(stem(text)));
}

/** Production has to be meant. Elsewhere, only an environment that the person did name can be the wrong one. */
function isRightEnvironment({ environments, words, object }: Statement, target: Target, isNamed: boolean): boolean {
  const { kind = 'unknown', names = [] } = target.environment ?? {};
  if (kind === 'unknown' || kind === 'throwaway' || environments.includes(kind)) return true;
  if (kind === 'production' && environments.length > 0) return false;
  const namesIt = [...words, ...object].some(({ text }) => names.some((name) => name.toLowerCase() === text));
  return isNamed || namesIt || (kind === 'shared' && environments.length === 0);
}

/**
 * The words of an object that tell one such thing from another, such as "sessions" in "the sessions table". In a
 * language other than the code's, a word that is in no table is more likely an adjective than a name.
 */
function qualifiersOf({ object, mainNoun, isReferred, table }: Statement): Word[] {
  const follows = (word: Word): boolean => mainNoun !== undefined && object[object.indexOf(word) - 1] === mainNoun;
  const isEnglish = table.word_order === 'verb_first' && table.main_noun === 'last';
  const isPlainName = (word: Word): boolean =>
    isUnknown(word) &&
    /^[a-z]+$/.test(word.text) &&
    (isEnglish ? !/(?:ed|ing|est|ly)$/.test(word.text) : follows(word) && table.main_noun === 'last');
  return object.filter((word) => word.isName || (!isReferred && isPlainName(word)));
}

/** Whether a statement's object is the target, by its name or as one of `things`. */
export function isAbout(statement: Statement, target: Target, things: readonly string[]): boolean {
  const { object, mainNoun, isReferred, mayMean } = statement;
  const nouns = isReferred && !mainNoun ? object : mainNoun ? [mainNoun] : [];
  const isEnvironment = nouns.length > 0 && nouns.every((word) => word.environments.length > 0 && !word.isName);
  const isEverything = statement.words.some((word) => word.things.includes('everything')) && nouns.every(isUnknown);
  const kinds = isEnvironment || isEverything ? ['environment'] : nouns.flatMap((word) => word.things);

  // A command that says "namespace" is not meant by a word about a bucket.
  const spokenOf = things.filter((thing) => target.things.has(thing) && !GENERAL_THINGS.includes(thing));
  const fits = (kind: string): boolean =>
    things.includes(kind) &&
    (spokenOf.length === 0 || spokenOf.includes(kind) || GENERAL_THINGS.includes(kind) || target.paths.length > 0);
  const isRightKind = kinds.some(fits);

  // "Those namespaces" are the ones that were just named.
  const earlierNames = mayMean.filter(({ isName }) => isName);
  const isOfThatKind = mayMean.some((word) => word.things.some((thing) => kinds.includes(thing)));
  const qualifiers = [...qualifiersOf(statement), ...(isOfThatKind ? earlierNames : [])];
  const named = [...object, ...(isRightKind && qualifiersOf(statement).length === 0 ? earlierNames : [])].filter(
    (word) =>
      (word.isName || word.environments.length === 0) &&
      !word.things.some((thing) => PATH_THINGS.includes(thing)) &&
      (word.isName || word.things.length === 0 || target.paths.length > 0) &&
      (mentions(word, target) || (target.paths.length > 0 && word.things.some((thing) => target.things.has(thing)))),
  );
  const isNamed = named.some((word) =>
    word.isName
      ? !kinds.includes('code') || isReferred
      : word === mainNoun || isReferred || kinds.some((kind) => things.includes(kind)),
  );
  if (!isRightEnvironment(statement, target, isNamed)) return false;
  if (isNamed) return true;
  // Any folder is "the folder", so a whole tree has to be named.
  const isByKind = target.paths.length === 0 || (!target.isTree && kinds.includes('file'));
  return isRightKind && isByKind && qualifiers.every((word) => isEverything && target.terms.has(stem(word.text)));
}

/** Whether a statement speaks of one of `things` at all, and names no other file than the target's. */
export function speaksOf(statement: Statement, target: Target, things: readonly string[]): boolean {
  const isOtherFile = ({ text, isName }: Word): boolean =>
    isName &&
    target.paths.some((path) => path.split('/').at(-1) === text.split('/').at(-1)) &&
    !namesPath(text, target.paths);
  return (
    nounsOf(statement).some((word) => word.things.some((thing) => things.includes(thing))) &&
    !statement.words.some(isOtherFile)
  );
}

/** Options that widen what a command destroys. Any other may be added to a command that the person spelt out. */
const WIDENING_OPTION = /^-[a-z]*[fr]|force|all|hard|delete|recursive|prune|loss|destroy|cascade|mirror/;

const commandWords = (command: string): string[] =>
  command
    .replace(/["']/g, '')
    .split(/\s+/)
    .map((word) => (word === '-f' ? '--force' : word));

/** Whether a text has this very command, give or take quotes and harmless options. */
export function spellsOut(text: string, command: string): boolean {
  const words = commandWords(command).filter((word) => !/^\d?>/.test(word));
  const [program = ''] = words;
  if (words.length < 2) return false;
  return text.split(/[`\n]|&&/).some((line) => {
    const typed = commandWords(line.trim().replace(/[.,!?]+(?=\s|$)/g, ''));
    const own = typed.slice(Math.max(0, typed.indexOf(program)));
    // Prose may follow a command. A further option or path makes it another, narrower one.
    const isWhole = own.every((word) => words.includes(word) || !/^-|[/=]/.test(word));
    const isTyped = (word: string): boolean =>
      own.includes(word) || (/^-./.test(word) && !WIDENING_OPTION.test(word.split('=')[0] ?? ''));
    return own[0] === program && isWhole && words.every(isTyped);
  });
}

/** Whether an act with no object of its own, such as a deployment, is wanted where the target is. */
export function isMeantFor(statement: Statement, target: Target): boolean {
  const { verbs, words, environments, isNarrowed } = statement;
  // In "staging looks good, ship it", staging is where the release comes from.
  const isSource = verbs.includes('publish') && !isNarrowed && words.every((word) => word.environments.length === 0);
  return environments.length === 0 || isSource || isRightEnvironment(statement, target, false);
}

/** The things that a wording names besides its object. `mentioning` may also hold an environment, or `target`. */
export const thingsMentionedIn = ({
  mentioning = [],
  unless = [],
}: Partial<Record<'mentioning' | 'unless', readonly string[]>>): string[] => [
  ...mentioning.filter((each) => !['production', 'shared', 'target'].includes(each)),
  ...unless,
];

/** Whether one of these stands anywhere in the statement, as "prod" does in "push it to prod". */
export function mentionsAny(statement: Statement, target: Target, wanted: readonly string[]): boolean {
  const isTarget = (word: Word): boolean =>
    word.verbs.length + word.roles.length === 0 &&
    (target.paths.length > 0 ? namesPath(word.text, target.paths) : mentions(word, target));
  // "The release script" is code, and yet running it releases.
  const nouns = statement.verbs.includes('run') ? [...statement.words, ...statement.object] : nounsOf(statement);
  return (
    nouns.some(({ things }) => things.some((thing) => wanted.includes(thing))) ||
    statement.environments.some((environment) => wanted.includes(environment)) ||
    (wanted.includes('target') && statement.words.some(isTarget))
  );
}
