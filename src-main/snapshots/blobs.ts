// The content of saved files. Each snapshot's folder holds its own hard link to every content that it needs, named by
// its SHA-256. The pool holds one more link, by which the next snapshot finds that content instead of storing it again.
// No snapshot depends on the pool or on another snapshot, so saving and cleaning need no lock.
import { createHash, randomUUID } from 'node:crypto';
import { type FileHandle, link, lstat, open, readdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { codeOf } from '../../src-shared/errors.ts';
import { OWNER_ONLY_FILE } from '../settings/data-dir.ts';

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Digest {
  sha256: string;
  size: number;
}

const CHUNK_BYTES = 1024 * 1024;

/** The first `size` bytes of an open file, or fewer if it is shorter. A stream would cost more than a small file does. */
export async function* readChunks(file: FileHandle, size: number): AsyncGenerator<Uint8Array> {
  for (let left = size; left > 0; ) {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES)));
    if (bytesRead === 0) return;
    left -= bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

export async function* chunksOf(name: string, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  await using file = await open(name);
  for await (const chunk of readChunks(file, (await file.stat()).size)) {
    signal?.throwIfAborted();
    yield chunk;
  }
}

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
  try {
    return await link(blob, pooled);
  } catch (error) {
    // On a file system without hard links, each snapshot keeps its own copy.
    if (codeOf(error) !== 'EEXIST') return;
  }
  const spare = path.join(path.dirname(blob), randomUUID());
  try {
    await link(pooled, spare);
    if ((await digestOf(chunksOf(spare, signal))).sha256 === path.basename(blob)) return await rename(spare, blob);
    await rm(pooled, { force: true });
    await link(blob, pooled);
  } catch {
    // Another process has changed the pool meanwhile, or time is up. The fresh copy stays.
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
