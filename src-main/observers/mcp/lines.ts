const NEWLINE = 0x0a;

/** Leaves room, within the limit on a step, for the line's text to be escaped once more. */
export const MAX_LINE_BYTES = 32 * 2 ** 20;

/** A whole line with its ending, or one piece of a line that is over the limit. */
export type Piece = { line: Buffer } | { overflow: Buffer; isFirst: boolean; isLast: boolean };

/** Splits on line feeds alone and keeps every byte, which `readline` does not. */
export async function* piecesOf(stream: AsyncIterable<Buffer>, maxBytes = MAX_LINE_BYTES): AsyncGenerator<Piece> {
  let pending: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start) + 1;
      const part = chunk.subarray(start, end || chunk.length);
      const isFirst = size <= maxBytes;
      start += part.length;
      size += part.length;
      pending.push(part);
      if (size > maxBytes) yield { overflow: Buffer.concat(pending.splice(0)), isFirst, isLast: end > 0 };
      else if (end) yield { line: Buffer.concat(pending) };
      if (end) [pending, size] = [[], 0];
    }
  }
  if (size > maxBytes) yield { overflow: Buffer.alloc(0), isFirst: false, isLast: true };
  else if (pending.length > 0) yield { line: Buffer.concat(pending) };
}
