// What can still be told of a line that cannot be parsed.
import { parseJson } from '../../agents/json.ts';

const END_BYTES = 512;
const ID = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;
const VERSION = String.raw`"jsonrpc"\s*:\s*"2\.0"`;
const LEADING_ID = new RegExp(String.raw`^\s*\{\s*(?:${VERSION}\s*,\s*)?${ID}`);
const TRAILING_ID = new RegExp(String.raw`${ID}\s*(?:,\s*${VERSION}\s*)?\}\s*$`);

export interface Ends {
  head: Buffer;
  tail: Buffer;
}

/** The two ends of a line, given those of its earlier pieces. */
export const endsOf = (piece: Buffer, earlier?: Ends): Ends => ({
  head: earlier?.head ?? piece.subarray(0, END_BYTES),
  tail: Buffer.concat([...(earlier ? [earlier.tail] : []), piece.subarray(-END_BYTES)]).subarray(-END_BYTES),
});

/** The JSON-RPC id of a line, if the line is of the given kind. Serialisers put the id at its start or its end. */
export function idIn({ head, tail }: Ends, kind: 'request' | 'reply'): unknown {
  const text = `${head.toString()}${tail.toString()}`;
  const [, id = ''] = LEADING_ID.exec(text) ?? TRAILING_ID.exec(text) ?? [];
  return /"method"\s*:/.test(text) === (kind === 'request') ? parseJson(id) : undefined;
}

/** Whether a more lenient parser, such as one that accepts `NaN`, might find a message in the line. */
export const resemblesMessage = (line: Buffer): boolean =>
  /^[\s[]*\{\s*"/.test(line.toString('utf8', 0, END_BYTES)) && line.includes('"jsonrpc"');
