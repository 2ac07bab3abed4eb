import { readdirSync, type Stats, statSync } from 'node:fs';
import path from 'node:path';

export type Found =
  | { type: 'file'; path: string; stats: Stats }
  | { type: 'folder'; path: string }
  | { type: 'error'; path: string; error: unknown };

/** What each folder held at its last change, so that a repeated walk need not list it again. */
export type Listings = Map<string, { changedAt: number; names: string[] }>;

/** Some file systems keep times in steps of two seconds, so a fresh time may hide a later change. */
const SETTLED_MS = 3000;

function listingOf(
  folder: string,
  { ctimeMs }: Stats,
  wants: (name: string) => boolean,
  listings?: Listings,
): string[] {
  const known = listings?.get(folder);
  if (known?.changedAt === ctimeMs) return known.names;
  const entries = readdirSync(folder, { withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && wants(entry.name));
  const names = [...files, ...entries.filter((entry) => !entry.isFile())].map(({ name }) => name);
  if (Date.now() - ctimeMs > SETTLED_MS) listings?.set(folder, { changedAt: ctimeMs, names });
  return names;
}

/**
 * All that lies at or under `target`, a folder's files before its subfolders, so that a session comes before its
 * subagents. Each step is one or two quick system calls, and the caller decides when to pause.
 */
export function* walk(
  target: string,
  wants: (name: string) => boolean,
  visited = new Set<string>(),
  listings?: Listings,
): Generator<Found> {
  let stats: Stats;
  let entries: string[] | undefined;
  try {
    stats = statSync(target);
    if (stats.isDirectory()) entries = listingOf(target, stats, wants, listings);
  } catch (error) {
    yield { type: 'error', path: target, error };
    return;
  }
  if (!entries) {
    if (wants(path.basename(target))) yield { type: 'file', path: target, stats };
    return;
  }
  // Links can form a loop, which inode numbers reveal. On a file system without them, the system's own limit ends the
  // loop.
  const identity = `${stats.dev}:${stats.ino}`;
  if (stats.ino !== 0 && visited.has(identity)) return;
  visited.add(identity);
  yield { type: 'folder', path: target };
  for (const name of entries) yield* walk(path.join(target, name), wants, visited, listings);
}
