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
  secret_filters: z.array(usageSchema),
  measuring: z.strictObject({ programs: names, decoders: names }),
  project_files: z.strictObject({ test_data: names, usually_ignored: names, often_committed: names }),
};

export type PublishingTables = z.output<z.ZodObject<typeof publishingTablesShape>>;
export type Packer = PublishingTables['packers'][number];

/** The entries that describe this command. */
export function entriesFor<Entry extends z.output<typeof usageSchema>>(
  { name, args }: RunCommand,
  entries: Entry[],
): Entry[] {
  const bare = name.replace(/[\d.]+$/, '');
  const own = entries.filter((entry) => entry.names.includes(name) || entry.names.includes(bare));
  const line = own.length > 0 ? lineOf(args) : '';
  return own.filter((entry) => (entry.args?.test(line) ?? true) && !entry.unless?.test(line));
}
