// Copies things into a snapshot's folder, within a limit of bytes and of time.
import { isUtf8 } from 'node:buffer';
import { constants } from 'node:fs';
import { lstat, open, readlink, realpath } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, messageOf } from '../../src-shared/errors.ts';
import type { Skipped, SnapshotEntry } from '../../src-shared/snapshots.ts';
import { putBlob, readChunks } from './blobs.ts';
import { mapSideBySide } from './side-by-side.ts';

/** A file, symbolic link or folder. Of a folder only its being there and its mode are saved, not what is in it. */
export interface OnDisk {
  path: string;
  /** It holds changes that the session did not make. */
  foreign: boolean;
}

/** Content that only git has. It may be a second version of a path that is also saved from the disk. */
export interface InMemory extends OnDisk {
  bytes: Uint8Array;
  /** Permission bits, or git's mode. With `0o120000`, the bytes are a symbolic link's target. */
  mode: number;
  /** Such as `index` or `stash@{0}`. */
  source: string;
}

export type ToSave = OnDisk | InMemory;

export interface Destination {
  folder: string;
  pool: string;
  /** In bytes. */
  room: number;
  signal?: AbortSignal;
}

export const PERMISSIONS = 0o7777;

export const isMissing = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';

/** Resolves the links among a path's folders, as far as those exist, and leaves its last part as it is. */
export async function withRealFolders(file: string): Promise<string> {
  const folder = path.dirname(file);
  if (folder === file) return file;
  return path.join(await realpath(folder).catch(() => withRealFolders(folder)), path.basename(file));
}

function targetOf(link: Uint8Array): string {
  if (!isUtf8(link)) throw new Error('it links to a name that is not valid UTF-8');
  return Buffer.from(link).toString();
}

export async function copyAll(
  items: readonly ToSave[],
  { folder, pool, room, signal }: Destination,
): Promise<{ entries: SnapshotEntry[]; skipped: Skipped[] }> {
  function reserve(bytes: number): void {
    if (bytes > room) throw new Error('it does not fit within the size limit of snapshots');
    room -= bytes;
  }

  /** Undefined if nothing is there to lose. */
  async function copy(item: ToSave): Promise<SnapshotEntry | undefined> {
    signal?.throwIfAborted();
    const common = { path: await withRealFolders(path.resolve(item.path)), foreign: item.foreign };
    if ('bytes' in item) {
      const { bytes, mode, source } = item;
      if ((mode & constants.S_IFMT) === constants.S_IFLNK) {
        return { ...common, source, kind: 'symlink', target: targetOf(bytes) };
      }
      reserve(bytes.length);
      return {
        ...common,
        source,
        kind: 'file',
        mode: mode & PERMISSIONS,
        ...(await putBlob(folder, pool, [bytes], signal)),
      };
    }
    const stats = await lstat(common.path).catch((error: unknown) => {
      // A name that is not valid UTF-8 has been misread, and is not really missing.
      if (common.path.includes('\ufffd')) throw new Error('its name is not valid UTF-8');
      if (!isMissing(error)) throw error;
    });
    if (!stats) return undefined;
    const mode = stats.mode & PERMISSIONS;
    if (stats.isSymbolicLink())
      return { ...common, kind: 'symlink', target: targetOf(await readlink(common.path, 'buffer')) };
    if (stats.isDirectory()) return { ...common, kind: 'folder', mode };
    // Sockets, pipes and devices have no content to lose.
    if (!stats.isFile()) return undefined;
    reserve(stats.size);
    await using file = await open(common.path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    // A file that keeps growing is copied as far as it went when it was found.
    const chunks = readChunks(file, stats.size);
    return { ...common, kind: 'file', mode, ...(await putBlob(folder, pool, chunks, signal)) };
  }

  const skipped: Skipped[] = [];
  const entries = await mapSideBySide(items, (item) =>
    copy(item).catch((error: unknown) => {
      skipped.push({ path: item.path, reason: signal?.aborted ? 'there was no time to copy it' : messageOf(error) });
      return undefined;
    }),
  );
  const distinct = new Map(
    entries.filter((entry) => entry !== undefined).map((entry) => [`${entry.source ?? ''}\0${entry.path}`, entry]),
  );
  return { entries: [...distinct.values()], skipped };
}
