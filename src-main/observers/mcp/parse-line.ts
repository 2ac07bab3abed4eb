// Parses one line of MCP. The other side must act on exactly what was judged. So the original bytes are passed on only
// if every parser would read them alike, and otherwise the parsed messages are written out again.
import { visit } from 'jsonc-parser';
import { isObject, parseJson } from '../../agents/json.ts';

export const MAX_DEPTH = 128;

/** Some parsers match these in any case, and would take `Params` for the `params` that were judged. */
const ENVELOPE_KEYS = new Set(['id', 'method', 'params', 'result', 'name', 'arguments', 'uri', 'inputResponses']);
const folded = (key: string): string => key.toUpperCase().toLowerCase();
const FOLDED_KEYS = new Set([...ENVELOPE_KEYS].map(folded));

export interface ParsedLine {
  /** One for a plain line, and one for each element of a batch. Of two equal keys, the last has won. */
  messages: unknown[];
  isBatch: boolean;
  /** Another parser might read the bytes otherwise. */
  isAmbiguous: boolean;
  /** The messages again, with each number as it was spelt, for writing them out. */
  exact(): unknown[];
}

export interface Unreadable {
  reason: string;
  /** Set for valid JSON. */
  value?: unknown;
}

class TooDeep extends Error {}

function repeatsAKey(text: string): boolean {
  const open: Set<string>[] = [];
  let repeats = false;
  const enter = (): void => {
    if (open.push(new Set()) > MAX_DEPTH) throw new TooDeep();
  };
  const leave = (): void => void open.pop();
  const onObjectProperty = (key: string): void => {
    repeats ||= open.at(-1)?.has(key) ?? false;
    open.at(-1)?.add(key);
  };
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onObjectProperty });
  return repeats;
}

const hasDisguisedKey = (value: unknown): boolean =>
  isObject(value) && Object.keys(value).some((key) => !ENVELOPE_KEYS.has(key) && FOLDED_KEYS.has(folded(key)));

const isDisguised = (message: unknown): boolean =>
  hasDisguisedKey(message) || (isObject(message) && hasDisguisedKey(message.params));

const { rawJSON } = JSON as JSON & { rawJSON: (text: string) => unknown };
const keepSpelling = (_: string, value: unknown, context?: { source?: string }): unknown =>
  typeof value === 'number' && context?.source ? rawJSON(context.source) : value;

export function parseLine(line: Buffer): ParsedLine | Unreadable {
  const text = new TextDecoder().decode(line);
  const value = parseJson(text);
  if (value === undefined) return { reason: 'the line is not JSON' };
  const isBatch = Array.isArray(value);
  const listed = (parsed: unknown): unknown[] => (Array.isArray(parsed) ? parsed : [parsed]);
  const messages = listed(value);
  try {
    // Decoding drops a byte-order mark and mends invalid UTF-8.
    // Python's streams end a line at a carriage return, where JSON sees only a space.
    const isAmbiguous = repeatsAKey(text) || !line.equals(Buffer.from(text)) || text.trimEnd().includes('\r');
    if (messages.some(Array.isArray)) return { reason: 'the line has a batch inside a batch', value };
    if (messages.some(isDisguised)) return { reason: 'the line spells a key of the protocol in another case', value };
    let exact: unknown[] | undefined;
    return { messages, isBatch, isAmbiguous, exact: () => (exact ??= listed(JSON.parse(text, keepSpelling))) };
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    return { reason: `the line is nested over ${MAX_DEPTH} deep`, value };
  }
}

export const lineOf = (messages: unknown[], isBatch: boolean): string =>
  `${JSON.stringify(isBatch ? messages : messages[0])}\n`;
