import * as z from 'zod';
import type { Trait } from '../../../../src-shared/effects.ts';

/** What a program does with an argument. `rules/commands-files.yaml` explains each. */
const roleSchema = z.enum([
  'text',
  'pair',
  'named_file',
  'read',
  'list',
  'use',
  'assumed',
  'write',
  'append',
  'delete',
  'change',
  'source',
  'move',
  'target',
  'cwd',
  'base',
  'url',
  'host',
  'remote',
  'bucket',
  'socket',
  'data',
  'form',
  'header',
  'method',
  'message',
  'remote_command',
  'package',
  'command',
  'script',
  'code',
  'sed_script',
  'awk_program',
  'program_file',
  'placeholder',
]);
export type Role = z.output<typeof roleSchema>;

const TABLE_TRAITS = [
  'recursive',
  'elevated',
  'listing',
  'fetch',
  'link',
  'forced',
  'discards',
  'storage',
] satisfies Trait[];
export const traitSchema = z.enum(TABLE_TRAITS);

export const words = z.string().transform((text) => text.split(/\s+/).filter(Boolean));

const usageShape = {
  operands: z.array(roleSchema).optional(),
  last: roleSchema.optional(),
  default: z.string().optional(),
  options: z.partialRecord(roleSchema, words).optional(),
  traits: z.array(traitSchema).optional(),
  effect: z.enum(['execute', 'change', 'install', 'send']).optional(),
  prints: z.enum(['input', 'some_input', 'operands']).optional(),
  in_place: z.boolean().optional(),
  installs: z.boolean().optional(),
  saves_download: z.boolean().optional(),
  runs_input_with: words.optional(),
};

const entrySchema = z.strictObject({
  names: words,
  ...usageShape,
  when: z.array(z.strictObject({ flags: words, ...usageShape })).optional(),
  language: z.enum(['shell', 'other']).optional(),
  input: z.enum(['sent', 'arguments']).optional(),
  skips: words.optional(),
  bare_flags: z.boolean().optional(),
});

type ProgramEntry = z.output<typeof entrySchema> & { subcommands?: ProgramEntry[] };

export const programSchema: z.ZodType<ProgramEntry> = entrySchema.extend({
  subcommands: z.lazy(() => z.array(programSchema)).optional(),
});

type UsageEntry = z.output<z.ZodObject<typeof usageShape>>;

/** One way of calling a program. */
export interface Usage extends Omit<UsageEntry, 'options'> {
  /** The flags that take a value. */
  options: Map<string, Role>;
}

export interface Program extends Pick<ProgramEntry, 'language' | 'input' | 'skips' | 'bare_flags'> {
  usage: Usage;
  /** Changes to the usage that a flag brings about. */
  when: { flags: string[]; usage: Usage }[];
  subcommands?: Map<string, Program>;
}

export function compilePrograms(entries: ProgramEntry[]): Map<string, Program> {
  const programs = new Map<string, Program>();
  for (const { names, when = [], subcommands, language, input, skips, bare_flags, ...usage } of entries) {
    const program: Program = {
      usage: compileUsage(usage),
      when: when.map(({ flags, ...changes }) => ({ flags, usage: compileUsage(changes) })),
      subcommands: subcommands && compilePrograms(subcommands),
      language,
      input,
      skips,
      bare_flags,
    };
    for (const name of names) programs.set(name.toLowerCase(), program);
  }
  return programs;
}

function compileUsage({ options = {}, ...rest }: UsageEntry): Usage {
  const pairs = roleSchema.options.flatMap((role) => (options[role] ?? []).map((flag) => [flag, role] as const));
  return { ...rest, options: new Map(pairs) };
}
