// A custom tool may return any value, and the model may be given any text that is in it.
import { isUtf8 } from 'node:buffer';
import { textOf } from '../observers/mcp/content.ts';

/** Turns what keeps its content out of its own fields into plain data. */
function opened(value: unknown): unknown {
  if (value instanceof Uint8Array) return isUtf8(value) ? new TextDecoder().decode(value) : undefined;
  if (value instanceof Map || value instanceof Set) return [...value];
  if (value instanceof Error) return value.message;
  const { toJSON } = Object(value) as { toJSON?: unknown };
  return typeof toJSON === 'function' ? toJSON.call(value) : value;
}

export const textIn = (output: unknown): string => textOf(output, opened);

/** The output as a text to which a notice can be added. */
export function asText(output: unknown): string {
  const plain = opened(output);
  try {
    return typeof plain === 'string' ? plain : (JSON.stringify(plain) ?? '');
  } catch {
    // It has a cycle or a BigInt.
    return textIn(output);
  }
}
