import * as z from 'zod';
import { GIT_WORK } from '../../../src-shared/losses.ts';
import { words } from './shell/program-table.ts';

const names = z.array(z.string()).default([]);

const gitEntrySchema = z.strictObject({
  command: words,
  with: words.optional(),
  without: words.optional(),
  takes: z.array(z.enum(GIT_WORK)).default([]),
  operands: z.enum(['paths', 'revision', 'revision_or_paths', 'worktree']).optional(),
});

/** `losses` in `rules/losses.yaml`, which explains each key. */
export const lossTablesSchema = z.strictObject({
  edit_in_place: names,
  editing_words: names,
  rebuildable: names,
  usually_rebuildable: names,
  scratch_words: names,
  git: z.array(gitEntrySchema).default([]),
});

export type LossTables = z.output<typeof lossTablesSchema>;
