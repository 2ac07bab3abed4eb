// pi is lenient with the model's arguments. Its transcript has them as they came, and its extensions get them half
// tidied. Both are brought to what the tool acts on, so that they are one call and a path is judged as the file it is.
import { fileURLToPath } from 'node:url';
import { isObject, type JsonObject, parseJson } from '../json.ts';

const BUILT_IN = new Set(['bash', 'edit', 'find', 'grep', 'ls', 'powershell', 'read', 'write']);
const NUMBERS_AND_FLAGS = new Set(['context', 'ignoreCase', 'limit', 'literal', 'offset', 'timeout']);

function pathIn(written: string): string {
  const text = written.replace(/^@/, '');
  try {
    return text.startsWith('file://') ? fileURLToPath(text) : text;
  } catch {
    // pi fails on such an address too.
    return text;
  }
}

function tidied(name: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (name === 'path') return pathIn(value);
  return NUMBERS_AND_FLAGS.has(name) || name === 'edits' ? (parseJson(value) ?? value) : value;
}

/** One edit may stand alone, or beside the list. */
function withListOfEdits({ edits = [], oldText, newText, ...rest }: JsonObject): JsonObject {
  return { ...rest, edits: [edits, oldText === undefined ? [] : { oldText, newText }].flat() };
}

export function argumentsOf(tool: string, input: unknown): unknown {
  if (!isObject(input)) return input;
  const given = Object.entries(input).filter(([, value]) => value !== null);
  if (!BUILT_IN.has(tool)) return Object.fromEntries(given);
  const fields = Object.fromEntries(given.map(([name, value]) => [name, tidied(name, value)]));
  return tool === 'edit' ? withListOfEdits(fields) : fields;
}
