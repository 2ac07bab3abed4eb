// A hook gets a tool's whole record, of which the model is shown only some parts.
import { textIn } from '../hook-format.ts';
import { isObject, type JsonObject, objectOf, stringOf } from '../json.ts';

/** For each built-in tool, the keys of its record that the model is shown. Of any other tool it is shown everything. */
const SHOWN = new Map<unknown, string[]>([
  ['Bash', ['stdout', 'stderr']],
  ['PowerShell', ['stdout', 'stderr']],
  ['Read', ['file.content', 'file.cells']],
  ['Grep', ['content', 'filenames']],
  ['Glob', ['filenames']],
  ['WebFetch', ['result']],
  ['WebSearch', ['results']],
  ['Agent', ['content']],
  ['Task', ['content']],
  ['Write', []],
  ['Edit', []],
  ['MultiEdit', []],
  ['NotebookEdit', []],
]);

/** The client checks the values of these keys, so they are never replaced. */
const STRUCTURAL_KEY = /^type$|[a-z_]Type$|_type$/;

const valueAt = (record: unknown, keys: string): unknown =>
  keys.split('.').reduce((value, key) => objectOf(value)[key], record);

export function resultText({ tool_name: tool, tool_response: response }: JsonObject): string {
  if (!isObject(response)) return textIn(response);
  if (tool === 'AskUserQuestion') {
    // The questions and options are the call's own. `questions.ts` reads this form.
    const notes = [
      response.response,
      ...Object.values(objectOf(response.annotations)).map((each) => objectOf(each).notes),
    ];
    return JSON.stringify({ answers: response.answers, notes: notes.filter(stringOf) });
  }
  const keys = SHOWN.get(tool)?.filter((key) => key !== 'stdout' || response.isImage !== true);
  return textIn(keys?.map((key) => valueAt(response, key)) ?? response);
}

/**
 * The tool's record with `notice` in place of all that the model would be shown. The client ignores a replacement that
 * lacks the tool's own shape, so the first text becomes the notice and the others become empty.
 */
export function replacedOutput({ tool_name: tool, tool_response: response }: JsonObject, notice: string): unknown {
  const shown = SHOWN.get(tool);
  if (!shown && Array.isArray(response)) return [{ type: 'text', text: notice }];
  const unused = [notice];
  const replaced = (value: unknown, keys: string, isShown: boolean): unknown => {
    if (typeof value === 'string') return isShown && value !== '' ? (unused.pop() ?? '') : value;
    if (Array.isArray(value)) return value.map((each) => replaced(each, keys, isShown));
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(([key, child]) => {
      const below = keys ? `${keys}.${key}` : key;
      const isKept = shown !== undefined && STRUCTURAL_KEY.test(key);
      return [key, isKept ? child : replaced(child, below, isShown || shown?.includes(below) === true)];
    });
    return Object.fromEntries(entries);
  };
  return replaced(response, '', !shown || !isObject(response));
}
