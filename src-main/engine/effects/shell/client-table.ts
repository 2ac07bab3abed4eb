import * as z from 'zod';
import { anyPatternSchema } from '../../text/pattern.ts';
import { words } from './program-table.ts';
import { type Argument, partOf } from './text.ts';

/** The parts of a target that a call can choose, from the widest to the narrowest. */
export const TARGET_PARTS = [
  'context',
  'profile',
  'host',
  'port',
  'project',
  'folder',
  'namespace',
  'database',
] as const;
export type TargetPart = (typeof TARGET_PARTS)[number];

const choiceSchema = z.strictObject({
  flags: words.default([]),
  operand: z.boolean().default(false),
  in_paths: z.boolean().default(false),
  variables: words.default([]),
  own_variables: words.default([]),
  current: z.string().optional(),
});
export type Choice = z.output<typeof choiceSchema>;

/** Ways of calling a program, each as the words that it takes. `true` stands for every call. */
export const phrasesSchema = z.union([z.literal(true).transform((): string[][] => [[]]), z.array(words)]);

/** A program that acts on a database, cluster, cloud account or machine. `rules/environments.yaml` explains the fields. */
export const clientSchema = z.strictObject({
  names: words,
  target: z.partialRecord(z.enum(TARGET_PARTS), choiceSchema).default({}),
  other_flags: words.default([]),
  reads_env_file: z.boolean().default(false),
  local_by_default: z.boolean().default(false),
  runs_sql: phrasesSchema.default([]),
  runs_code: phrasesSchema.default([]),
  dumps_drop: z.boolean().default(false),
  undoes_drops: z.boolean().default(false),
  creates: z.record(z.string(), anyPatternSchema).default({}),
  forwards: anyPatternSchema.optional(),
  runs: z
    .strictObject({
      after: z.array(words).default([[]]),
      on: z.enum(['host', 'container']),
      in_shell: z.boolean().default(false),
      command_flags: words.default([]),
      variable_flags: words.default([]),
      folder_flags: words.default([]),
    })
    .optional(),
});

export type Client = z.output<typeof clientSchema> & { valueFlags: Set<string> };

/** By lower-case program name. */
export function compileClients<Entry extends z.output<typeof clientSchema>>(
  entries: Entry[],
): Map<string, Entry & Client> {
  return new Map(
    entries.flatMap((entry) => {
      const { command_flags = [], variable_flags = [], folder_flags = [] } = entry.runs ?? {};
      const choosing = Object.values(entry.target).flatMap(({ flags }) => flags);
      const valueFlags = new Set([choosing, entry.other_flags, command_flags, variable_flags, folder_flags].flat());
      return entry.names.map((name) => [name.toLowerCase(), { ...entry, valueFlags }] as const);
    }),
  );
}

export interface ClientArguments {
  values: { flag: string; value: Argument }[];
  operands: Argument[];
  /** The machine or container that is told to run a command, and that command's words. */
  remote?: { machine: Argument; command: Argument[] };
}

/** The flag in a word that takes a value, and that value if the word holds it too: `--host=x`, `-hx` or `-fNL`. */
function flagIn(text: string, { valueFlags }: Client): [flag: string, attached?: string] | undefined {
  const [, name = '', value] = /^([^=]*)(?:=(.*))?$/s.exec(text) ?? [];
  if (valueFlags.has(name)) return [name, value];
  if (text.startsWith('--')) return undefined;
  if (valueFlags.has(text.slice(0, 2))) return [text.slice(0, 2), text.slice(2)];
  return /^-[a-z]{2,5}$/i.test(text) && valueFlags.has(`-${text.at(-1)}`) ? [`-${text.at(-1)}`] : undefined;
}

/** Separates flags from operands, and both from a command that is meant for another machine. */
export function parseClientArguments(client: Client, args: Argument[]): ClientArguments {
  const values: ClientArguments['values'] = [];
  const operands: Argument[] = [];
  const hasMachine = (): boolean =>
    client.runs?.after.some(
      (lead) => operands.length === lead.length + 1 && lead.every((word, at) => operands[at]?.text === word),
    ) ?? false;
  let at = 0;
  for (let word = args[at]; word; word = args[++at]) {
    if (!word.text.startsWith('-')) {
      if (hasMachine()) break;
      operands.push(word);
      continue;
    }
    const [flag, attached] = flagIn(word.text, client) ?? [];
    const value = flag && (attached === undefined ? args[++at] : partOf(word, attached));
    if (flag && value) values.push({ flag, value });
  }
  const machine = hasMachine() ? operands.at(-1) : undefined;
  return { values, operands, ...(machine && { remote: { machine, command: args.slice(at) } }) };
}

export const valuesOfFlags = ({ values }: ClientArguments, flags: string[]): Argument[] =>
  values.filter(({ flag }) => flags.includes(flag)).map(({ value }) => value);
