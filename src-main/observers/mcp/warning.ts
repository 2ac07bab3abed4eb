// Puts a notice in a server's answer, where the model will read it.
import * as z from 'zod';
import { isObject, type JsonObject, listOf, objectOf } from '../../agents/json.ts';
import { textBlock } from './replies.ts';

const NOTICE_KEY = 'notice_on_this_result';
const NOT_A_FAILURE = 'The call itself succeeded, and need not be repeated. This is its result:';
/** A schema with only these keywords takes any further key. */
const OPEN_KEYWORDS = new Set([
  '$schema',
  '$defs',
  'definitions',
  'title',
  'description',
  'type',
  'properties',
  'required',
]);

const takesAnyKey = (schema: JsonObject): boolean =>
  Object.entries(schema).every(
    ([keyword, value]) =>
      OPEN_KEYWORDS.has(keyword) ||
      (keyword === 'additionalProperties' && /^(?:true|\{\})$/.test(JSON.stringify(value))),
  );

/** Ids, dates and addresses have no white space, and a program may depend on them. */
function proseIn(value: unknown): string[] {
  if (typeof value === 'string') return /\s/.test(value) ? [value] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(proseIn) : [];
}

/** Only the objects on the way to that text are copied, so that every number keeps its spelling. */
function withTextChanged(value: unknown, from: string, to: string): unknown {
  if (value === from) return to;
  if (!proseIn(value).includes(from)) return value;
  if (Array.isArray(value)) return value.map((each) => withTextChanged(each, from, to));
  return Object.fromEntries(
    Object.entries(objectOf(value)).map(([key, each]) => [key, withTextChanged(each, from, to)]),
  );
}

function fits(schema: JsonObject, value: unknown): boolean {
  try {
    return z.fromJSONSchema(schema).safeParse(JSON.parse(JSON.stringify(value))).success;
  } catch {
    // The schema uses a keyword that cannot be checked here.
    return false;
  }
}

/** Undefined if the schema leaves no room. A key of its own is the first choice, since that changes none of the data. */
function structuredWithNotice(structured: unknown, notice: string, schema: JsonObject | undefined): unknown {
  const hasRoomForKey = isObject(structured) && schema && takesAnyKey(schema);
  if (hasRoomForKey && !(NOTICE_KEY in objectOf(schema.properties))) return { ...structured, [NOTICE_KEY]: notice };
  const [longest] = proseIn(structured).sort((a, b) => b.length - a.length);
  if (longest === undefined) return undefined;
  const changed = withTextChanged(structured, longest, `${longest}\n\n${notice}`);
  return fits(schema ?? {}, changed) ? changed : undefined;
}

function resultWithNotice(result: JsonObject, notice: string, schema: JsonObject | undefined): JsonObject {
  const { structuredContent, ...rest } = result;
  const { content, contents } = rest;
  if (Array.isArray(contents)) {
    return { ...result, contents: [...listOf(contents), { uri: objectOf(contents[0]).uri, text: notice }] };
  }
  const warned = [...listOf(content), textBlock(notice)];
  if (structuredContent === undefined || structuredContent === null) return { ...result, content: warned };
  // Claude Code and Codex show the model only the structured content, where there is any.
  const structured = structuredWithNotice(structuredContent, notice, schema);
  if (structured !== undefined) return { ...result, content: warned, structuredContent: structured };
  // Only an error may lack the structured content that its tool declared.
  const lead = result.isError === true ? [] : [textBlock(NOT_A_FAILURE)];
  return { ...rest, content: [...lead, textBlock(JSON.stringify(structuredContent)), ...warned], isError: true };
}

/**
 * `outcome` is a response or a finished task, either of which has a `result` or an `error`. `outputSchema` is empty for
 * a tool that declared none, and undefined for one that was never listed.
 */
export function withNotice(outcome: JsonObject, notice: string, outputSchema: JsonObject | undefined): JsonObject {
  const { result, error } = outcome;
  return isObject(error)
    ? { ...outcome, error: { ...error, message: `${String(error.message)}\n${notice}` } }
    : { ...outcome, result: resultWithNotice(objectOf(result), notice, outputSchema) };
}
