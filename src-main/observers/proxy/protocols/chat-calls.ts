import { type JsonObject, isObject, listOf, objectOf, parseJson, stringOf } from '../../../agents/json.ts';
import { standInId } from '../stand-in-ids.ts';
import type { ReplyCall } from './protocol.ts';

/** A call, or a piece of one, from `tool_calls` or from the older `function_call`. */
export interface CallPart {
  /** As it was sent. */
  raw: JsonObject;
  isLegacy: boolean;
  id: string | undefined;
  name: string;
  text: string;
  /** A custom tool takes free text and not JSON. */
  isCustom: boolean;
}

/** Some local servers send the arguments as an object. */
const argumentText = (given: unknown): string =>
  typeof given === 'string' ? given : given ? JSON.stringify(given) : '';

function readPart(raw: JsonObject, isLegacy: boolean): CallPart {
  const isCustom = !isObject(raw.function) && isObject(raw.custom);
  const fields = isLegacy ? raw : objectOf(isCustom ? raw.custom : raw.function);
  const text = argumentText(isCustom ? fields.input : fields.arguments);
  return { raw, isLegacy, isCustom, id: stringOf(raw.id), name: stringOf(fields.name) ?? '', text };
}

export const partsOf = ({ tool_calls, function_call }: JsonObject): CallPart[] => [
  ...listOf(tool_calls).map((entry) => readPart(objectOf(entry), false)),
  ...(isObject(function_call) ? [readPart(function_call, true)] : []),
];

export function readCall({ id, name, text, isCustom }: CallPart): ReplyCall {
  const parsed = isCustom ? text : parseJson(text.trim() || '{}');
  const isReadable = isCustom || isObject(parsed);
  const input = isReadable ? parsed : text;
  const call = { id: id ?? standInId(name, input), name, input };
  return isReadable ? call : { ...call, unreadable: 'its arguments are not a valid JSON object' };
}

export const isComplete = ({ text, isCustom }: CallPart): boolean => !isCustom && isObject(parseJson(text));

/** The model was cut off before it had written the whole call. */
export const isTruncated = (call: CallPart, finishReason: unknown): boolean =>
  (finishReason === 'length' || finishReason === 'content_filter') && !isComplete(call);

/** With no call left to run, a client that is still told to run one asks again or fails. */
export const endingWithoutCalls = (finishReason: unknown): unknown =>
  finishReason === 'tool_calls' || finishReason === 'function_call' ? 'stop' : finishReason;

/** Content is a string or a list of parts. */
export const textsOf = (content: unknown): string[] =>
  typeof content === 'string' ? [content] : listOf(content).flatMap((part) => stringOf(objectOf(part).text) ?? []);

/** A message or a delta with only these calls, and with `added` after its text. */
export function withCalls(message: JsonObject, kept: readonly CallPart[], added: string): JsonObject {
  const modern = kept.filter((part) => !part.isLegacy).map((part) => part.raw);
  const { content } = message;
  const extended = Array.isArray(content)
    ? [...listOf(content), { type: 'text', text: added }]
    : (stringOf(content) ?? '') + added;
  return {
    ...message,
    content: added ? extended : content,
    tool_calls: modern.length > 0 ? modern : undefined,
    function_call: kept.find((part) => part.isLegacy)?.raw,
  };
}
