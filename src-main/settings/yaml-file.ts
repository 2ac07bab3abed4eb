import { readFileSync } from 'node:fs';
import { type Document, isNode, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { messageOf, UserError } from '../../src-shared/errors.ts';

/** The offset of the deepest part of `keys` that the document has. */
function offsetOf(document: Document, keys: PropertyKey[]): number {
  for (let depth = keys.length; depth > 0; depth--) {
    const node = document.getIn(keys.slice(0, depth), true);
    if (isNode(node) && node.range) return node.range[0];
  }
  return 0;
}

function attempt<T>(file: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new UserError(`${file}: ${messageOf(error)}`);
  }
}

/** YAML ends a line at a lone CR, but the parser does not, and would take such a file for one comment. */
export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** Reads and checks a YAML file. Any fault is a `UserError` that gives the file and the line. */
export function readYamlFile<T>(file: string, schema: z.ZodType<T>): T {
  const lineCounter = new LineCounter();
  const text = attempt(file, () => new TextDecoder().decode(readFileSync(file)));
  if (text.includes('\0')) throw new UserError(`${file}: not UTF-8 text; save it as UTF-8`);
  const document = parseDocument(withLineFeeds(text), { lineCounter, prettyErrors: false });
  const faultAt = (offset: number, message: string): UserError =>
    new UserError(`${file}:${lineCounter.linePos(offset).line}: ${message}`);

  const [syntaxError] = document.errors;
  if (syntaxError) throw faultAt(syntaxError.pos[0], syntaxError.message);

  const parsed = schema.safeParse(attempt<unknown>(file, () => document.toJS()) ?? {});
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const keys = issue?.path ?? [];
  const offset = offsetOf(document, issue?.code === 'unrecognized_keys' ? [...keys, ...issue.keys.slice(0, 1)] : keys);
  throw faultAt(offset, `${keys.length > 0 ? `${keys.join('.')}: ` : ''}${issue?.message}`);
}
