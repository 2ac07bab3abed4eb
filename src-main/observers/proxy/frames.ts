import { createParser, type EventSourceMessage } from 'eventsource-parser';

export type ServerEvent = EventSourceMessage;

/** The bytes of one server-sent event, up to and with its blank line. Comments and stray text carry no event. */
export interface Frame {
  bytes: Buffer;
  event: ServerEvent | undefined;
}

const BLANK_LINE = /(?:\r\n|\r(?!\n)|\n)(?:\r\n|\r|\n)/g;
const LONGEST_PARTIAL_BLANK_LINE = '\r\n\r'.length;

/** Cuts a stream into frames, the same ones however it arrives. The parser alone would lose the original bytes. */
export class FrameSplitter {
  #scanned: Buffer[] = [];
  #unscanned: Buffer = Buffer.alloc(0);
  readonly #events: ServerEvent[] = [];
  readonly #parser = createParser({ onEvent: (event) => void this.#events.push(event) });

  push(chunk: Buffer): Frame[] {
    const bytes = this.#unscanned.length > 0 ? Buffer.concat([this.#unscanned, chunk]) : chunk;
    // One character for each byte, so that offsets in the text are offsets in the bytes.
    const text = bytes.toString('latin1');
    const frames: Frame[] = [];
    let start = 0;
    for (BLANK_LINE.lastIndex = 0; BLANK_LINE.test(text); start = BLANK_LINE.lastIndex) {
      const mayLackLineFeed = BLANK_LINE.lastIndex === text.length && text.endsWith('\r');
      if (mayLackLineFeed) break;
      frames.push(this.#frameEndingIn(bytes.subarray(start, BLANK_LINE.lastIndex)));
    }
    const settled = Math.max(start, bytes.length - LONGEST_PARTIAL_BLANK_LINE);
    if (settled > start) this.#scanned.push(bytes.subarray(start, settled));
    this.#unscanned = bytes.subarray(settled);
    return frames;
  }

  /** What came after the last blank line, read as a lenient client would. */
  end(): Frame {
    return this.#frameEndingIn(this.#unscanned, '\n\n');
  }

  #frameEndingIn(last: Buffer, padding = ''): Frame {
    const bytes = this.#scanned.length > 0 ? Buffer.concat([...this.#scanned.splice(0), last]) : last;
    let text = bytes.toString() + padding;
    // The parser would wait for what follows a final CR, and clients drop a byte-order mark from any line.
    if (text.includes('\r') || text.includes('\uFEFF')) {
      text = text.replace(/\r\n?/g, '\n').replace(/(?<=^|\n)\uFEFF/g, '');
    }
    this.#parser.feed(text);
    return { bytes, event: this.#events.pop() };
  }
}
