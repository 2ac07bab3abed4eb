import * as z from 'zod';
import { CAPABILITIES, EXPOSURES } from '../../facts.ts';
import type { Language } from '../../text/language.ts';
import { patternSchema } from '../../text/pattern.ts';

const combinationSchema = z.strictObject({
  name: z.string().min(1),
  needs: z.array(z.enum([...CAPABILITIES, ...EXPOSURES])).min(1),
  /** Completes "Together they can …". */
  can: z.string().min(1).default('do harm'),
});
export type Combination = z.output<typeof combinationSchema>;

const argumentPatternSchema = z.preprocess(
  (entry) => (typeof entry === 'string' ? { pattern: entry } : entry),
  z.strictObject({
    pattern: patternSchema,
    signal: z.enum(['listed', 'dangerous_option', 'option', 'shell_syntax', 'traversal']).default('listed'),
  }),
);

const VERB_CLASSES = ['read', 'list', 'send', 'pay', 'delete', 'grant', 'write', 'change', 'run'] as const;
export type VerbClass = (typeof VERB_CLASSES)[number];

const WORD_LISTS = [
  'also_nouns',
  'starting',
  'money',
  'access',
  'message',
  'mail',
  'file',
  'folder',
  'repository',
  'web',
  'shell',
  'code',
  'database',
  'secret',
  'personal',
  'remote',
  'remote_arguments',
  'browser',
  'interaction',
  'own_state',
  'obliging',
  'every_use',
  'forbidding',
  'conditional',
  'altering',
  'contacting',
  'routing',
] as const;
export type WordList = (typeof WORD_LISTS)[number];

const wordsSchema = z.array(z.string()).transform((lines) => lines.join(' ').toLowerCase().match(/\S+/g) ?? []);

export const toolTablesShape = {
  tool_verbs: z.partialRecord(z.enum(VERB_CLASSES), wordsSchema),
  tool_words: z.partialRecord(z.enum(WORD_LISTS), wordsSchema),
  toxic_combinations: z.array(combinationSchema),
  argument_patterns: z.array(argumentPatternSchema),
};

type Parsed = z.output<z.ZodObject<typeof toolTablesShape>>;

export interface ToolTables {
  verbs: ReadonlyMap<string, VerbClass>;
  /** Whether any of the words is in the list. */
  has: (list: WordList, words: readonly string[]) => boolean;
  combinations: readonly Combination[];
  argumentPatterns: Parsed['argument_patterns'];
}

export function compileToolTables(parsed: Parsed, _language: Language): ToolTables {
  const lists = new Map(WORD_LISTS.map((name) => [name, new Set(parsed.tool_words[name])]));
  return {
    verbs: new Map(
      VERB_CLASSES.flatMap((kind) => (parsed.tool_verbs[kind] ?? []).map((verb) => [verb, kind] as const)),
    ),
    has: (list, words) => words.some((word) => lists.get(list)?.has(word)),
    combinations: parsed.toxic_combinations,
    argumentPatterns: parsed.argument_patterns,
  };
}
