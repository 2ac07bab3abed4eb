import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';
import path from 'node:path';

export type Found =
  | { type: 'file'; path: string; stats: Stats }
  | { type: 'folder'; path: string }
  | { type: 'error'; path: string; error: unknown };

/**
 * All that lies at or under `target`, a folder's files before its subfolders, so that a session comes before its
 * subagents. Each step is one or two quick system calls, and the caller decides when to pause.
 */
export function* walk(target: string, wants: (name: string) => boolean, visited = new Set<string>()): Generator<Found> {
  let stats: Stats;
  let entries: Dirent[] | undefined;
  try {
    stats = statSync(target);
    if (stats.isDirectory()) entries = readdirSync(target, { withFileTypes: true });
  } catch (error) {
    yield { type: 'error', path: target, error };
    return;
  }
  if (!entries) {
    if (wants(path.basename(target))) yield { type: 'file', path: target, stats };
    return;
  }
  // Links can form a loop. Some file systems have no inode numbers, and the system ends a loop on those.
  const identity = `${stats.dev}:${stats.ino}`;
  if (stats.ino !== 0 && visited.has(identity)) return;
  visited.add(identity);
  yield { type: 'folder', path: target };
  const files = entries.filter((entry) => entry.isFile() && wants(entry.name));
  for (const { name } of [...files, ...entries.filter((entry) => !entry.isFile())]) {
    yield* walk(path.join(target, name), wants, visited);
  }
}
