// Compares a snapshot with the disk, and says what an undo would do to each path. It writes nothing.
import type { Stats } from 'node:fs';
import { lstat, readlink, realpath } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import type { SnapshotEntry, UndoRow } from '../../src-shared/snapshots.ts';
import { chunksOf, digestOf } from './blobs.ts';
import { isMissing, PERMISSIONS, withRealFolders } from './copy.ts';
import { mapSideBySide } from './side-by-side.ts';
import type { StoredSnapshot } from './store.ts';

export interface UndoStep extends UndoRow {
  entry: SnapshotEntry;
  /** What was at the path when it was compared. */
  found?: Stats;
}

export const DAMAGED = 'its saved copy is damaged';

export const rowOf = ({ entry: _entry, found: _found, ...row }: UndoStep): UndoRow => row;

export const isWithin = (file: string, folder: string): boolean =>
  file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);

export const lookAt = (file: string): Promise<Stats | undefined> =>
  lstat(file).catch((error: unknown) => {
    if (isMissing(error)) return undefined;
    throw error;
  });

/** Throws unless each folder above the path is a real folder, or is missing. */
export async function checkFoldersAbove(file: string): Promise<void> {
  const folder = path.dirname(file);
  if (folder === file) return;
  // A folder that is its own real path has no link above it, which spares a look at each of them.
  if ((await realpath(folder).catch(() => undefined)) !== folder) await checkFoldersAbove(folder);
  const found = await lookAt(folder);
  if (found?.isSymbolicLink()) throw new Error(`${folder} is now a symbolic link, and undo never writes through one`);
  if (found && !found.isDirectory()) throw new Error(`${folder} is no longer a folder: move it away first`);
}

const contentOf = (entry: SnapshotEntry): string =>
  entry.kind === 'file' ? entry.sha256 : entry.kind === 'symlink' ? `link to ${entry.target}` : 'folder';

/**
 * Gives each entry the path that it is restored to. A path gets back what the disk had, or else the first version that
 * git had. Any other version goes beside it, as in `notes.md.ember-index`.
 */
function placed(entries: SnapshotEntry[]): { entry: SnapshotEntry; target: string }[] {
  return [...Map.groupBy(entries, (entry) => entry.path).values()].flatMap((versions) =>
    versions
      .toSorted((a, b) => Number(a.source !== undefined) - Number(b.source !== undefined))
      .filter((entry, at, all) => all.findIndex((other) => contentOf(other) === contentOf(entry)) === at)
      .map((entry, at) => ({
        entry,
        target: at === 0 ? entry.path : `${entry.path}.ember-${entry.source?.match(/[a-z\d]+/gi)?.join('-') ?? at}`,
      })),
  );
}

/** Whether the path has the entry's content, whatever its mode. */
export async function hasContent(file: string, found: Stats, entry: SnapshotEntry): Promise<boolean> {
  if (entry.kind === 'folder') return found.isDirectory();
  if (entry.kind === 'symlink') return found.isSymbolicLink() && (await readlink(file)) === entry.target;
  return found.isFile() && found.size === entry.size && (await digestOf(chunksOf(file))).sha256 === entry.sha256;
}

async function stepFor(entry: SnapshotEntry, target: string, snapshot: StoredSnapshot): Promise<UndoStep> {
  const { kind, foreign, source } = entry;
  const step = { path: target, kind, foreign, source, entry };
  try {
    await checkFoldersAbove(target);
    const found = await lookAt(target);
    if (found && (await hasContent(target, found, entry))) {
      if (entry.kind === 'symlink' || entry.mode === (found.mode & PERMISSIONS))
        return { ...step, action: 'unchanged' };
    } else if (found && (kind === 'folder' || !(found.isFile() || found.isSymbolicLink()))) {
      throw new Error(
        `${found.isDirectory() ? 'a folder' : 'something else'} has taken its place: move that away first`,
      );
    }
    if (entry.kind === 'file') {
      const saved = await digestOf(chunksOf(path.join(snapshot.folder, entry.sha256))).catch(() => undefined);
      if (saved?.sha256 !== entry.sha256) throw new Error(DAMAGED);
    }
    return { ...step, action: found ? 'overwrite' : 'create', found };
  } catch (error) {
    return { ...step, action: 'refuse', problem: messageOf(error) };
  }
}

/** In the order of their paths, so that a folder comes before what is in it. Without `paths`, all of the snapshot. */
export async function planUndo(snapshot: StoredSnapshot, paths?: readonly string[]): Promise<UndoStep[]> {
  const all = placed(snapshot.entries).sort((a, b) => (a.target < b.target ? -1 : 1));
  const chosen = new Set(paths ? [] : all);
  for (const given of paths ?? []) {
    const spellings = [path.resolve(given), await withRealFolders(path.resolve(given))];
    const matches = all.filter(({ entry, target }) =>
      spellings.some((spelling) => isWithin(entry.path, spelling) || target === spelling),
    );
    if (matches.length === 0) throw new UserError(`the snapshot ${snapshot.snapshot_id} holds nothing at ${given}`);
    for (const match of matches) chosen.add(match);
  }
  const wanted = all.filter((each) => chosen.has(each));
  return mapSideBySide(wanted, ({ entry, target }) => stepFor(entry, target, snapshot));
}
