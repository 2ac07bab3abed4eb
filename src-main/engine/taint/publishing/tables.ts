import * as z from 'zod';
import { lineOf } from '../../effects/shell/behaviours.ts';
import { words } from '../../effects/shell/program-table.ts';
import type { RunCommand } from '../../effects/shell/scope.ts';
import { anyPatternSchema } from '../../text/pattern.ts';

const names = z.array(z.string()).default([]);
const usageSchema = z.strictObject({
  names: words,
  args: anyPatternSchema.optional(),
  unless: anyPatternSchema.optional(),
});

/** The top-level keys of `rules/publishing.yaml`, which explains them. */
export const publishingTablesShape = {
  packers: z.array(
    usageSchema.extend({
      does: z.array(z.enum(['builds', 'publishes', 'renames'])).default(['builds', 'publishes']),
      makes: z.enum(['package', 'image']).default('package'),
      ignores: z.array(z.string()).default(['.gitignore']),
      lists: z.enum(['package.json', 'Dockerfile']).optional(),
    }),
  ),
  branch_pushers: z.array(usageSchema),
  key_makers: z.array(usageSchema.extend({ file: anyPatternSchema })),
  secret_filters: z.array(usageSchema),
  measuring: z.strictObject({ programs: names, decoders: names }),
  project_files: z.strictObject({ test_data: names, usually_ignored: names, often_committed: names }),
};

export type PublishingTables = z.output<z.ZodObject<typeof publishingTablesShape>>;
export type Packer = PublishingTables['packers'][number];

/** Where the subcommand stands, after options that may each take a value. */
export function subcommandAt(args: RunCommand['args']): number {
  const at = args.findIndex(
    ({ text }, index) => !text.startsWith('-') && !/^-[^=]*$/.test(args[index - 1]?.text ?? ''),
  );
  return Math.max(0, at);
}

/** The entries that describe this command. */
export function entriesFor<Entry extends z.output<typeof usageSchema>>(
  { name, args }: RunCommand,
  entries: Entry[],
): Entry[] {
  const bare = name.replace(/[\d.]+$/, '');
  const own = entries.filter((entry) => entry.names.includes(name) || entry.names.includes(bare));
  if (own.length === 0) return [];
  const lines = [args, args.slice(subcommandAt(args))].map(lineOf);
  return own.filter(
    (entry) => lines.some((line) => entry.args?.test(line) ?? true) && !lines.some((line) => entry.unless?.test(line)),
  );
}
