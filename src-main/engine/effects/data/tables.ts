import * as z from 'zod';
import { isGlob, matchesGlob } from '../../stakes/environments.ts';
import { anyPatternSchema } from '../../text/pattern.ts';
import { type Client, clientSchema, compileClients, phrasesSchema } from '../shell/client-table.ts';
import { words } from '../shell/program-table.ts';
import { LOSS_CLASSES } from './loss.ts';

const databaseToolSchema = clientSchema.extend({
  destroys: phrasesSchema.default([]),
  harmless_with: phrasesSchema.default([]),
  hosted: phrasesSchema.default([]),
  configs: words.default([]),
  config_flags: words.default([]),
});
export type DatabaseTool = Client & z.output<typeof databaseToolSchema>;

const lossShape = { class: z.enum(LOSS_CLASSES), kind: z.string() };

/** The top-level keys of `rules/data-loss.yaml` and `rules/database-tools.yaml`, which explain them. */
export const dataTablesShape = {
  database_tools: z.array(databaseToolSchema),
  launchers: z.array(words),
  destructive_code: z.array(z.strictObject({ ...lossShape, call: anyPatternSchema })),
  destructive_requests: z.array(
    z.strictObject({ ...lossShape, request: anyPatternSchema, also: anyPatternSchema.optional() }),
  ),
  destructive_mutations: z.record(z.string(), words),
};

type Parsed = z.output<z.ZodObject<typeof dataTablesShape>>;

export interface DataTables {
  /** By lower-case name. `*` holds what they all share, and stands for a script that opens a database itself. */
  databaseTools: Map<string, DatabaseTool>;
  launchers: Set<string>;
  destructiveCode: Parsed['destructive_code'];
  destructiveRequests: Parsed['destructive_requests'];
  destructiveMutations: Parsed['destructive_mutations'];
}

export function compileDataTables(parsed: Parsed): DataTables {
  const shared = parsed.database_tools.findLast(({ names }) => names.includes('*'));
  const tools = parsed.database_tools.map((tool) => ({
    ...tool,
    target: { ...shared?.target, ...tool.target },
    harmless_with: [...(shared?.harmless_with ?? []), ...tool.harmless_with],
    other_flags: [...tool.other_flags, ...tool.config_flags],
    reads_env_file: true,
  }));
  return {
    databaseTools: compileClients(tools),
    launchers: new Set(parsed.launchers.flat()),
    destructiveCode: parsed.destructive_code,
    destructiveRequests: parsed.destructive_requests,
    destructiveMutations: parsed.destructive_mutations,
  };
}

/** The first phrase whose words all stand among the arguments. `#` is any number, and a word after `!` must be absent. */
export function phraseAmong(phrases: string[][], args: { text: string }[]): string[] | undefined {
  if (phrases.length === 0) return undefined;
  const given = args.flatMap(({ text }) => (/^\S+$/.test(text) ? [text, ...text.split('=', 2)] : []));
  const folded = new Set(given.map((text) => text.toLowerCase()));
  const stands = (word: string): boolean => {
    if (word === '#') return given.some((text) => /^\d+$/.test(text));
    return isGlob(word) ? given.some((text) => matchesGlob(text, word)) : folded.has(word.toLowerCase());
  };
  return phrases.find((phrase) =>
    phrase.every((word) => (word.startsWith('!') ? !stands(word.slice(1)) : stands(word))),
  );
}
