import { decodedParts, plainText } from '../../text/reveal.ts';

const BASE32 = /(?<![a-z\d])(?:[A-Z2-7]{16,}|[a-z2-7]{16,})/g;
const BASE32_DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';
const SPACED_OUT = /(?<![a-z\d])[\w-]([^a-z\d]{1,2})(?:[\w-]\1){8,400}[\w-]/gi;
const PARAMETER_VALUE = /(?:=|":\s?")([\w+/.-]{2,})/g;
const MAX_PIECES = 24;
const MAX_JOINED = 6;
const MAX_PIECE_LENGTH = 200;

function fromBase32(encoded: string): string {
  const bits = encoded
    .toUpperCase()
    .replace(/./g, (digit) => BASE32_DIGITS.indexOf(digit).toString(2).padStart(5, '0'));
  return Buffer.from((bits.match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2))).toString('latin1');
}

const reversed = (text: string): string => Buffer.from(text, 'latin1').reverse().toString('latin1');

function rot13(text: string): string {
  const bytes = Buffer.from(text, 'utf16le');
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const placeInAlphabet = (code | 0x20) - 0x61;
    if (placeInAlphabet >= 0 && placeInAlphabet < 26) bytes[2 * at] = code + (placeInAlphabet < 13 ? 13 : -13);
  }
  return bytes.toString('utf16le');
}

/** Every short run of neighbours put together, since nothing says where a split value starts or ends. */
function joinings(all: string[]): string[] {
  if (all.length < 2) return [];
  const pieces = all.slice(0, MAX_PIECES).map((piece) => piece.slice(0, MAX_PIECE_LENGTH));
  const runs = pieces.flatMap((_, from) =>
    pieces.slice(from + 1, from + MAX_JOINED).map((_next, more) => pieces.slice(from, from + more + 2).join('')),
  );
  return [all.join(''), ...runs];
}

function rejoined(text: string): string[] {
  const words = text.match(/[\w+-]+/g) ?? [];
  return [
    ...[...text.matchAll(SPACED_OUT)].map(([run, gap = '']) => run.replaceAll(gap, '')),
    ...joinings([...text.matchAll(PARAMETER_VALUE)].map(([, value = '']) => value)),
    // In prose, neighbours are just words.
    ...(words.length <= MAX_PIECES ? joinings(words) : []),
    ...(text.length <= MAX_PIECE_LENGTH && text.includes('-') ? joinings(text.split('-')) : []),
  ];
}

/** What the text decodes to, where that can be read. */
export function decodings(text: string): string[] {
  const base32 = (text.match(BASE32) ?? []).map(fromBase32).filter((decoded) => /^[\t\n\r -~]+$/.test(decoded));
  return [...decodedParts(text).map((part) => part.text), ...base32];
}

/** What the text could be hiding: unescaped, decoded, reversed, rotated, or with its separators taken out. */
export function undisguised(text: string): string {
  // Escapes nest a few deep at most, and a long run of backslashes is slow to read.
  const plain = plainText(text.replace(/\\{16,}/g, '\\'));
  const joined = rejoined(plain);
  const backwards = reversed(plain);
  const decoded = [plain, backwards, joined.join('\n')].flatMap(decodings);
  return [plain, ...decoded, ...decoded.map(reversed), backwards, rot13(plain), ...joined].join('\n;\n');
}
