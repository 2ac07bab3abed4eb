// Tells, once a call has ended, which of other people's changes it really discarded.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Effect } from '../../src-shared/effects.ts';
import type { SnapshotEntry } from '../../src-shared/snapshots.ts';
import { withRealFolders } from './copy.ts';
import type { StoredSnapshot } from './store.ts';
import { hasContent, lookAt } from './undo-plan.ts';

export interface EndedCall {
  effects: readonly Effect[];
  hasFailed: boolean;
}

const MAX_COMPARED_BYTES = 1024 * 1024;

const linesOf = async (file: string): Promise<string[]> => (await readFile(file, 'latin1')).match(/\S.*/g) ?? [];

async function keepsMostLines(file: string, saved: string): Promise<boolean> {
  const [now, before] = [new Set(await linesOf(file)), await linesOf(saved)];
  return before.filter((line) => now.has(line)).length * 2 >= before.length;
}

export async function discardedPaths(snapshot: StoredSnapshot, { effects, hasFailed }: EndedCall): Promise<string[]> {
  // Agents often edit a file by writing all of it anew. Git's own writes keep most lines too, but are never an edit.
  const writes = effects.filter(({ kind, via }) => kind === 'write' && !/^git\b/.test(via));
  const files = writes.flatMap(({ operands: [file] }) => (file && path.isAbsolute(file.value) ? [file.value] : []));
  const rewritten = new Set(await Promise.all(files.map(withRealFolders)));

  async function isDiscarded(entry: SnapshotEntry): Promise<boolean> {
    if (!entry.foreign || entry.kind === 'folder') return false;
    // The disk cannot show whether git still has a version, so the call's own result has to.
    if (entry.source !== undefined && hasFailed) return false;
    const found = await lookAt(entry.path);
    if (!found) return true;
    if (await hasContent(entry.path, found, entry)) return false;
    if (entry.kind !== 'file' || !found.isFile() || !rewritten.has(entry.path)) return true;
    if (Math.max(entry.size, found.size) > MAX_COMPARED_BYTES) return true;
    return !(await keepsMostLines(entry.path, path.join(snapshot.folder, entry.sha256)));
  }

  const paths = new Set<string>();
  // A file that cannot be read gives no reason to interrupt anyone.
  for (const entry of snapshot.entries) if (await isDiscarded(entry).catch(() => false)) paths.add(entry.path);
  return [...paths];
}
