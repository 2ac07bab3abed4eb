// Each request holds the whole history again, and parsing it costs more than all the judging. So only the parts of a
// request that differ from the conversation's previous one are parsed.
import { hash } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { LRUCache } from 'lru-cache';
import { parseJson } from '../../agents/json.ts';
import { inSlices } from '../../workers/slices.ts';

const MAX_KEPT_BYTES = 32 * 2 ** 20;
const KEPT_MS = 10 * 60_000;
const OPENING_BYTES = 1024;
const NAMES_CONVERSATION = /session|thread|agent/;
const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,:[]{}');

/** A field's value, or one element of a field that is a list. */
interface Piece {
  start: number;
  end: number;
  value: unknown;
}

export interface ParsedBody {
  bytes: Buffer;
  /** Shared with the bodies before and after it, so it must not be changed. Undefined when it is not JSON. */
  value: unknown;
  pieces: Map<string, Piece[]>;
}

function endOfString(bytes: Buffer, start: number): number {
  for (let at = start + 1; at < bytes.length; at += bytes[at] === BACKSLASH ? 2 : 1) {
    if (bytes[at] === QUOTE) return at;
  }
  return bytes.length;
}

/** Finds the next separator outside all brackets. `JSON.parse` checks later that the text before it is a value. */
function endOfValue(bytes: Buffer, start: number): number {
  let depth = 0;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = endOfString(bytes, at);
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
    else if (
      byte === CLOSE_LIST || byte === CLOSE_OBJECT ? depth-- === 0 : depth === 0 && (byte === COMMA || byte === COLON)
    )
      return at;
  }
  return bytes.length;
}

/** Throws at anything but a compact object, which is what clients send. */
function* parsePieces(bytes: Buffer, earlier: ParsedBody | undefined): Generator<void, ParsedBody> {
  let at = 0;
  const take = (byte: number | undefined): boolean => bytes[at] === byte && ++at > 0;
  function expect(byte: number | undefined): void {
    if (!take(byte)) throw new SyntaxError();
  }
  function piece(like?: Piece): Piece {
    const start = at;
    const end = like ? start + like.end - like.start : Infinity;
    const isSame = like && end <= bytes.length && earlier?.bytes.compare(bytes, start, end, like.start, like.end) === 0;
    at = isSame ? end : endOfValue(bytes, start);
    return { start, end: at, value: isSame ? like.value : JSON.parse(bytes.toString('utf8', start, at)) };
  }

  const pieces: ParsedBody['pieces'] = new Map();
  const fields: [string, unknown][] = [];
  expect(OPEN_OBJECT);
  do {
    const name = piece().value;
    if (typeof name !== 'string') throw new SyntaxError();
    expect(COLON);
    const before = earlier?.pieces.get(name);
    const isList = bytes[at + 1] !== CLOSE_LIST && take(OPEN_LIST);
    const own: Piece[] = [];
    do {
      const like = before?.[own.length];
      own.push(piece(like));
      if (own.at(-1)?.value !== like?.value) yield;
    } while (isList && take(COMMA));
    if (isList) expect(CLOSE_LIST);
    pieces.set(name, own);
    fields.push([name, isList ? own.map(({ value }) => value) : own[0]?.value]);
  } while (take(COMMA));
  expect(CLOSE_OBJECT);
  if (at < bytes.length) throw new SyntaxError();
  return { bytes, value: Object.fromEntries(fields), pieces };
}

/**
 * Gives what `JSON.parse` would, without parsing again the fields and list elements that `earlier` had too. It may be
 * paused after each one that it has parsed.
 */
export function* parseBody(bytes: Buffer, earlier?: ParsedBody): Generator<void, ParsedBody> {
  try {
    return yield* parsePieces(bytes, earlier);
  } catch {
    return { bytes, value: parseJson(new TextDecoder().decode(bytes)), pieces: new Map() };
  }
}

/** Remembers each conversation's last request. Mistaking one conversation for another only costs time. */
export class RequestParser {
  readonly #latest = new LRUCache<string, ParsedBody>({
    max: 64,
    maxSize: MAX_KEPT_BYTES,
    sizeCalculation: ({ bytes }) => bytes.length + 1,
    ttl: KEPT_MS,
    ttlAutopurge: true,
  });

  async parse(bytes: Buffer, { headers }: Pick<IncomingMessage, 'headers'>): Promise<unknown> {
    const named = Object.entries(headers).filter(([name]) => NAMES_CONVERSATION.test(name));
    const key = hash('sha256', named.join() + bytes.toString('latin1', 0, OPENING_BYTES));
    const parsed = await inSlices(parseBody(bytes, this.#latest.get(key)));
    this.#latest.set(key, parsed);
    return parsed.value;
  }
}
