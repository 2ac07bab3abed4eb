import path from 'node:path';
import * as z from 'zod';
import { UserError } from '../../src-shared/errors.ts';
import { parseJson } from '../agents/json.ts';
import { prepareDataDir } from '../settings/data-dir.ts';
import { readText, writeText } from './files.ts';

const keys = z.array(z.union([z.string(), z.int()]));

const fileChangeSchema = z.object({
  agent: z.string(),
  file: z.string(),
  isNewFile: z.boolean(),
  newFolders: z.array(z.string()),
  /** Objects and lists that were made to hold our values. */
  newContainers: z.array(keys),
  /** Hooks are not listed: they are known by their command. `provider` marks a base URL. */
  values: z.array(
    z.object({ keys, value: z.unknown(), previous: z.unknown().optional(), provider: z.string().optional() }),
  ),
  /** Leads back to the old bytes. It holds only the lines that changed, not the keys that the file may have. */
  undo: z.string(),
});

/** What one `init` did to one file. */
export type FileChange = z.infer<typeof fileChangeSchema>;

const ledgerFileOf = (dataDir: string): string => path.join(dataDir, 'setup.json');

export function readLedger(dataDir: string): FileChange[] {
  const file = ledgerFileOf(dataDir);
  const parsed = z.array(fileChangeSchema).safeParse(parseJson(readText(file) ?? '[]'));
  if (parsed.success) return parsed.data;
  throw new UserError(`${file} is damaged: delete it, and check your agents' base URLs by hand`);
}

export function writeLedger(dataDir: string, steps: FileChange[]): void {
  if (steps.length > 0) prepareDataDir(dataDir);
  writeText(ledgerFileOf(dataDir), steps.length > 0 ? `${JSON.stringify(steps, null, 2)}\n` : null);
}
