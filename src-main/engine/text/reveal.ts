import { matchesOf } from './matches.ts';

const MAX_DECODED_PARTS = 32;
const MAX_LAYERS = 3;

const NON_ASCII = /[\u0080-\uffff]/;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const TAG_CHARACTERS = /[\u{e0020}-\u{e007e}]+/gu;
const VARIATION_SELECTORS = /[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]{4,}/gu;
const CHARACTER_REFERENCE = /&#(x[0-9a-f]{1,4}|\d{1,4});/gi;
const GREEK_OR_CYRILLIC = /[\u0391-\u0458]/;
const MIXED_SCRIPT_WORD = /(?<=[a-z])[\u0391-\u0458]+|(?<![\u0391-\u0458])[\u0391-\u0458]+(?=[a-z])/gi;
const LOOKALIKES = 'аеорсухіјѕАВЕКМНОРСТХІοαιρνΑΒΕΗΙΚΜΝΟΡΤΧ';
const THEIR_LATIN = 'aeopcyxijsABEKMHOPCTXIoaipvABEHIKMNOPTX';
const ESCAPE = /(?<!\\)\\+(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([nrt"'/]))/g;
const ESCAPED: Record<string, string> = { n: '\n', r: '', t: '\t' };

/** Sixteen characters or more. Written out, they are found twice as fast as with a count. */
const BASE64 = new RegExp(`${'[\\w+/-]'.repeat(16)}+={0,2}`, 'g');
const HEX = /(?<![0-9a-f])(?:[0-9a-f]{2}[ :-]?){8,}/gi;
/** Four printable characters in hex. Written out, it is found many times faster than `HEX`. */
const HEX_TEXT = /[2-7][\da-f][ :-]?[2-7][\da-f][ :-]?[2-7][\da-f][ :-]?[2-7][\da-f]/i;
const PERCENT_RUN = /(?:%[0-9a-f]{2})+/gi;
const READABLE = /^[\t\n\r -~\u00a0-\u024f\u2010-\u2027]+$/;

export type Encoding = 'base64' | 'hex' | 'tag_characters' | 'variation_selectors';

export interface DecodedPart {
  encoding: Encoding;
  /** As it stands in the text. */
  encoded: string;
  text: string;
}

const unescaped = (text: string): string =>
  text.replace(ESCAPE, (_, wide?: string, narrow?: string, letter = '') =>
    wide || narrow ? String.fromCharCode(Number.parseInt(wide ?? narrow ?? '', 16)) : (ESCAPED[letter] ?? letter),
  );

const latinised = (run: string): string => run.replace(/./g, (char) => THEIR_LATIN[LOOKALIKES.indexOf(char)] ?? char);

/** The text as a model reads it: with no string escapes, percent codes, invisible characters or look-alike letters. */
export function plainText(text: string): string {
  let plain = text.includes('\\') ? unescaped(text) : text;
  for (let layer = 0; layer < MAX_LAYERS && /%[0-9a-f]{2}/i.test(plain); layer++) {
    plain = plain.replace(PERCENT_RUN, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
  }
  plain = plain.replace(CHARACTER_REFERENCE, (_, code: string) => String.fromCharCode(Number(`0${code}`)));
  if (!NON_ASCII.test(plain)) return plain;
  plain = plain.normalize('NFKC').replace(INVISIBLE, '');
  return GREEK_OR_CYRILLIC.test(plain) ? plain.replace(MIXED_SCRIPT_WORD, latinised) : plain;
}

function* candidatesIn(text: string): Generator<DecodedPart> {
  for (const [encoded] of matchesOf(BASE64, text)) {
    // Names and paths are far more common than base64, and seldom mix cases this densely.
    if (!/[A-Z].?[A-Z\d]|[a-z]\d[A-Za-z]/.test(encoded)) continue;
    for (const part of new Set([encoded, ...encoded.split('/').filter(({ length }) => length >= 16)])) {
      yield { encoding: 'base64', encoded: part, text: Buffer.from(part, 'base64').toString() };
    }
  }
  for (const [encoded] of HEX_TEXT.test(text) ? text.matchAll(HEX) : []) {
    yield { encoding: 'hex', encoded, text: Buffer.from(encoded.replace(/[ :-]/g, ''), 'hex').toString() };
  }
  if (!text.includes('\udb40')) return;
  for (const [encoded] of text.matchAll(TAG_CHARACTERS)) {
    const ascii = encoded.replace(/./gu, (char) => String.fromCharCode((char.codePointAt(0) ?? 0) - 0xe0000));
    yield { encoding: 'tag_characters', encoded, text: ascii };
  }
  for (const [encoded] of text.matchAll(VARIATION_SELECTORS)) {
    const bytes = Array.from(encoded, (char) => char.codePointAt(0) ?? 0).map((code) =>
      code < 0xe0100 ? code - 0xfe00 : code - 0xe0100 + 16,
    );
    yield { encoding: 'variation_selectors', encoded, text: Buffer.from(bytes).toString() };
  }
}

/** The runs of `text` that decode to readable text, through up to three layers. */
export function decodedParts(text: string, layer = 1): DecodedPart[] {
  const parts = candidatesIn(text)
    .filter((part) => READABLE.test(part.text))
    .take(MAX_DECODED_PARTS)
    .toArray();
  if (layer >= MAX_LAYERS) return parts;
  return parts.flatMap((part) => [
    part,
    ...decodedParts(part.text, layer + 1).map((inner) => ({ ...inner, encoded: part.encoded })),
  ]);
}

export interface Revealed {
  text: string;
  /** Where in `text` the decoded parts are. */
  decoded: { start: number; end: number }[];
}

/** A result is searched for injections and then remembered, one straight after the other. */
let latest: { raw: string; result: Revealed } | undefined;

/** The plain text, followed by whatever was encoded in it, each part as a paragraph. */
export function revealed(raw: string): Revealed {
  if (latest?.raw === raw) return latest.result;
  const result: Revealed = { text: plainText(raw), decoded: [] };
  for (const part of decodedParts(/\udb40|\\udb40/i.test(raw) ? unescaped(raw) : result.text)) {
    const start = result.text.length + 2;
    result.text += `\n\n${plainText(part.text)}`;
    result.decoded.push({ start, end: result.text.length });
  }
  latest = { raw, result };
  return result;
}

export const reveal = (text: string): string => revealed(text).text;
