// The content of saved files. Each snapshot's folder holds its own hard link to every content that it needs, named by
// its SHA-256. The pool holds one more link, by which the next snapshot finds that content instead of storing it again.
// No snapshot depends on the pool or on another snapshot, so saving and cleaning need no lock.
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { link, lstat, readdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { OWNER_ONLY_FILE } from '../settings/data-dir.ts';

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Digest {
  sha256: string;
  size: number;
}

export const CHUNK_BYTES = 1024 * 1024;

export const chunksOf = (file: string, signal?: AbortSignal): Chunks =>
  createReadStream(file, { highWaterMark: CHUNK_BYTES, signal });

export async function digestOf(chunks: Chunks): Promise<Digest> {
  const hash = createHash('sha256');
  let size = 0;
  for await (const chunk of chunks) {
    hash.update(chunk);
    size += chunk.length;
  }
  return { sha256: hash.digest('hex'), size };
}

/** Writes a new owner-only file, and returns the digest of exactly what was written. */
export async function writeDigested(
  file: string,
  chunks: Chunks,
  options: { signal?: AbortSignal; flush?: boolean },
): Promise<Digest> {
  const hash = createHash('sha256');
  let size = 0;
  async function* digested(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      hash.update(chunk);
      size += chunk.length;
      yield chunk;
    }
  }
  await writeFile(file, digested(), { ...options, flag: 'wx', mode: OWNER_ONLY_FILE });
  return { sha256: hash.digest('hex'), size };
}

/** Swaps a fresh copy for a link to the pool's, unless the pool's is missing or damaged: then the fresh one takes its place. */
async function share(blob: string, pooled: string, signal?: AbortSignal): Promise<void> {
  const spare = path.join(path.dirname(blob), randomUUID());
  try {
    const isSound = await link(pooled, spare).then(
      async () => (await digestOf(chunksOf(spare, signal))).sha256 === path.basename(blob),
      () => false,
    );
    if (isSound) return await rename(spare, blob);
    await rm(pooled, { force: true });
    await link(blob, pooled);
  } catch {
    // The snapshot keeps its fresh copy, as on a file system without hard links.
  } finally {
    await rm(spare, { force: true });
  }
}

export async function putBlob(folder: string, pool: string, chunks: Chunks, signal?: AbortSignal): Promise<Digest> {
  const fresh = path.join(folder, randomUUID());
  try {
    const digest = await writeDigested(fresh, chunks, { signal });
    const blob = path.join(folder, digest.sha256);
    await rename(fresh, blob);
    await share(blob, path.join(pool, digest.sha256), signal);
    return digest;
  } catch (error) {
    await rm(fresh, { force: true });
    throw error;
  }
}

/** Removes from the pool what no snapshot links to. */
export async function drainPool(pool: string): Promise<void> {
  for (const name of await readdir(pool).catch(() => [])) {
    const pooled = path.join(pool, name);
    const stats = await lstat(pooled).catch(() => undefined);
    if (stats?.nlink === 1) await rm(pooled, { force: true });
  }
}
