import { hash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import type { Cursor } from '../../store/cursors.ts';

/** A longer line is skipped and reported as a gap. */
export const MAX_LINE_BYTES = 32 * 1024 * 1024;

const CHUNK_BYTES = 128 * 1024;
const NEWLINE = 0x0a;

export interface Line {
  /** Undefined when the line is over the limit. */
  text: string | undefined;
  /** The offset of the byte after the line. */
  end: number;
  /** False for a last line with no newline, which may still be being written. */
  isComplete: boolean;
}

/** A file is identified by its inode and this many of its first bytes, since inodes are reused and files are rewritten. */
const HEAD_BYTES = 1024;

/** Gives the cursor for any offset in this file. */
export async function cursorsIn(file: FileHandle): Promise<(offset: number) => Cursor> {
  const { ino } = await file.stat();
  const { buffer: head } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
  const identityAt = (offset: number): string => `${ino}:${hash('sha256', head.subarray(0, offset), 'base64url')}`;
  const wholeIdentity = identityAt(HEAD_BYTES);
  return (offset) => ({ offset, identity: offset < HEAD_BYTES ? identityAt(offset) : wholeIdentity });
}

const decoder = new TextDecoder();

/** The lines between two byte offsets. At most one line is held in memory. */
export async function* readLines(file: FileHandle, start: number, size: number): AsyncGenerator<Line> {
  let parts: Buffer[] = [];
  let lineStart = start;
  let position = start;
  const take = (end: number, isComplete: boolean): Line => {
    const text =
      end - lineStart > MAX_LINE_BYTES
        ? undefined
        : decoder.decode(parts.length === 1 ? parts[0] : Buffer.concat(parts));
    parts = [];
    lineStart = end;
    return { text, end, isComplete };
  };

  while (position < size) {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - position));
    const { bytesRead } = await file.read(buffer, 0, buffer.length, position);
    if (bytesRead === 0) break;
    const chunk = buffer.subarray(0, bytesRead);
    let from = 0;
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, from)) {
      parts.push(chunk.subarray(from, at));
      from = at + 1;
      yield take(position + from, true);
    }
    position += bytesRead;
    if (position - lineStart > MAX_LINE_BYTES) parts = [];
    else parts.push(chunk.subarray(from));
  }
  if (position > lineStart) yield take(position, false);
}
