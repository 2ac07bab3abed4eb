import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type * as z from 'zod';
import { productionSchema } from '../../src-shared/config.ts';
import { scopedSettingsSchema } from '../../src-shared/decisions.ts';
import { messageOf } from '../../src-shared/errors.ts';
import { readYamlFile } from './yaml-file.ts';

const MAX_BYTES = 64 * 1024;

const workspaceFileSchema = scopedSettingsSchema.extend({ production: productionSchema.optional() });
type WorkspaceFile = z.infer<typeof workspaceFileSchema>;

/** `.ember.yaml` in a workspace. It could be anyone's, so it is small, and policy heeds it only where it tightens. */
export function readWorkspaceSettings(workspace: string, onProblem: (line: string) => void): WorkspaceFile {
  const file = path.join(workspace, '.ember.yaml');
  // Touching a network share can hang.
  if (!path.isAbsolute(file) || /^[\\/]{2}/.test(file) || !existsSync(file)) return {};
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error(`${file} is not a file of at most 64 KB`);
    return readYamlFile(file, workspaceFileSchema);
  } catch (error) {
    onProblem(`${messageOf(error)} (the file is ignored)`);
    return {};
  }
}
