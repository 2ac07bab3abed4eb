import type { ToolDefinition } from '../../../../src-shared/events.ts';
import { wordsOf } from '../../text/language.ts';
import type { ToolTables, VerbClass } from './tables.ts';

const MAX_NAME = 200;
const MAX_SUMMARY = 200;
/** A description's verb comes within "This tool allows you to delete". */
const VERB_WITHIN = 6;
const BY_RISK: readonly VerbClass[] = ['pay', 'delete', 'grant', 'send', 'run', 'write', 'change', 'read', 'list'];
const JOINERS = new Set(['and', 'or', 'then']);

/** What a tool is for, as far as its name and definition tell. */
export interface Purpose {
  /** `inward` means that it only works a page that is already open, or keeps the agent's own notes. */
  does: VerbClass | 'inward';
  /** The word that says so, and whether the name has it. */
  verb?: string;
  isNamed: boolean;
  /** The name says that it reads, by a word that is surely a verb, and joins no unknown word to it with "and". */
  isEvidentReader: boolean;
  /** The words of the name, and of the first sentence of the description. */
  name: string[];
  summary: string[];
  /** Paths given to it are on a service, not on this machine. */
  isRemote: boolean;
}

/** A tool's name without the server's prefix. */
export const bareName = (tool: string): string => /^mcp_(?:_.+?_|[^_]+)_(.+)$/s.exec(tool)?.[1] ?? tool;

export const onlyReads = (does: Purpose['does']): boolean => does === 'read' || does === 'list';

export function parametersOf(definition: ToolDefinition | undefined): [name: string, schema: unknown][] {
  const schema = definition?.input_schema;
  const properties = typeof schema === 'object' && schema && 'properties' in schema ? schema.properties : undefined;
  return typeof properties === 'object' && properties ? Object.entries(properties) : [];
}

function verbInName(words: string[], { verbs, has }: ToolTables): string | undefined {
  const known = words.filter((word) => verbs.has(word));
  const reads = (word = ''): boolean => onlyReads(verbs.get(word) ?? 'change');
  const leading = words[0] === 'list' || words[0] === 'search' ? words[0] : undefined;
  const trailing = words.at(-1) === 'list' || words.at(-1) === 'search' ? words.at(-1) : undefined;
  const first = leading ?? known.find((word) => !has('also_nouns', [word])) ?? trailing ?? known[0];
  // "find_and_delete" is as risky as its riskier half.
  const joined = words.filter((word, at) => verbs.has(word) && JOINERS.has(words[at - 1] ?? '') && !reads(word));
  const rank = (word: string): number => BY_RISK.indexOf(verbs.get(word) ?? 'change');
  return first && [first, ...joined].sort((a, b) => rank(a) - rank(b))[0];
}

function verbInSummary(words: string[], { verbs, has }: ToolTables): string | undefined {
  const base = (word: string): string | undefined =>
    [word, word.replace(/s$/, ''), word.replace(/es$/, ''), word.replace(/ies$/, 'y')].find((form) => verbs.has(form));
  return words
    .slice(0, VERB_WITHIN)
    .map(base)
    .find((word, at) => word && word !== 'allow' && (at === 0 || !has('also_nouns', [word])));
}

/** The verb's object can raise its class: creating a payment pays, and adding a member grants. */
function refinedByObject(
  does: VerbClass,
  verb: string,
  name: string[],
  keys: string[],
  { has }: ToolTables,
): VerbClass {
  if (does === 'send' && keys.includes('amount')) return 'pay';
  if (!has('starting', [verb])) return does;
  const objects = name.slice(name.indexOf(verb) + 1);
  if (has('message', objects)) return 'send';
  if (has('money', objects)) return 'pay';
  return does !== 'send' && has('access', objects) ? 'grant' : does;
}

/** Whether the annotations call the tool destructive. Some libraries put the four defaults on every tool; those are ignored. */
function admitsHarm({
  readOnlyHint,
  destructiveHint,
  idempotentHint,
  openWorldHint,
}: Record<string, unknown>): boolean {
  const areDefaults = readOnlyHint === false && idempotentHint === false && openWorldHint === true;
  return destructiveHint === true && readOnlyHint !== true && !areDefaults;
}

/** `given` are the names of a call's arguments, which stand in for a missing schema. */
export function purposeOf(
  tool: string,
  definition: ToolDefinition | undefined,
  tables: ToolTables,
  given: string[] = [],
): Purpose {
  const { has, verbs } = tables;
  const name = wordsOf(bareName(tool).slice(0, MAX_NAME));
  const [sentence = ''] = (definition?.description ?? '')
    .trim()
    .slice(0, MAX_SUMMARY)
    .split(/\.\s|\n/, 1);
  const summary = wordsOf(sentence);
  const keys = [...parametersOf(definition).map(([key]) => key), ...given].map((key) => key.toLowerCase());
  const named = verbInName(name, tables);
  const verb = named ?? verbInSummary(summary, tables);
  const isRemote =
    has('remote', name) || has('remote_arguments', keys) || (has('remote', summary) && !summary.includes('local'));

  let does: Purpose['does'] = refinedByObject(verbs.get(verb ?? '') ?? 'change', verb ?? '', name, keys, tables);
  const worksPage =
    (name[0] === 'browser' && does !== 'send') ||
    (has('interaction', name) && (has('browser', name) || has('interaction', name.slice(0, 1)) || name[0] === 'take'));
  if (worksPage || (has('own_state', name) && name.length <= 2 && does !== 'send')) does = 'inward';
  // An annotation is the server's own claim, so it can only add risk.
  if (onlyReads(does) && admitsHarm(definition?.annotations ?? {})) does = 'change';
  const isSureVerb =
    named !== undefined &&
    (name[0] === named || !has('also_nouns', [named]) || (name.at(-1) === named && ['list', 'search'].includes(named)));
  const doesMore = name.some((word, at) => JOINERS.has(name[at - 1] ?? '') && !verbs.has(word));
  const isEvidentReader = onlyReads(does) && isSureVerb && !doesMore;
  return { does, verb, isNamed: named !== undefined, isEvidentReader, name, summary, isRemote };
}
