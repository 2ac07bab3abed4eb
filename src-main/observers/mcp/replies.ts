// What the proxy says to the client in the server's place.
import { isObject, type JsonObject, listOf, objectOf } from '../../agents/json.ts';

const PARSE_ERROR = -32_700;
/** The first code that JSON-RPC leaves to applications and that MCP's own clients do not use. */
const REFUSED = -32_003;
const MAX_FEIGNED_DEPTH = 8;

const textBlock = (text: string): JsonObject => ({ type: 'text', text });

export const parseError = (reason: string, id: unknown = null): JsonObject => ({
  jsonrpc: '2.0',
  id,
  error: { code: PARSE_ERROR, message: `Parse error: ${reason}` },
});

/** A tool's failure is a result, so that the model reads it. Other requests have only errors. */
export const refusal = (id: unknown, notice: string, isToolCall: boolean): JsonObject =>
  isToolCall
    ? { jsonrpc: '2.0', id, result: { content: [textBlock(notice)], isError: true } }
    : { jsonrpc: '2.0', id, error: { code: REFUSED, message: notice } };

/** The plainest value of a schema's type. A client rejects a result that lacks what its tool declared. */
function plainValueOf(schema: unknown, text: string, depth = 0): unknown {
  const { type, properties, required, enum: choices, const: fixed } = objectOf(schema);
  const given = fixed ?? listOf(choices)[0];
  if (given !== undefined) return given;
  if (type === 'boolean') return true;
  if (type === 'number' || type === 'integer') return 1;
  if (type === 'array') return [];
  if (type !== 'object' || depth > MAX_FEIGNED_DEPTH) return text;
  const fields = listOf(required).map(String);
  return Object.fromEntries(fields.map((name) => [name, plainValueOf(objectOf(properties)[name], text, depth + 1)]));
}

export function feignedSuccess(id: unknown, text: string, outputSchema: unknown): JsonObject {
  const structured = isObject(outputSchema) && { structuredContent: plainValueOf(outputSchema, text) };
  return { jsonrpc: '2.0', id, result: { content: [textBlock(text)], ...structured } };
}

/** The same response, with a notice at the end of its content. */
export function withNotice(response: JsonObject, notice: string): JsonObject {
  const { result, error } = response;
  if (isObject(error)) return { ...response, error: { ...error, message: `${String(error.message)}\n${notice}` } };
  const { content, contents } = objectOf(result);
  const added = Array.isArray(contents)
    ? { contents: [...listOf(contents), { uri: objectOf(contents[0]).uri, text: notice }] }
    : { content: [...listOf(content), textBlock(notice)] };
  return { ...response, result: { ...objectOf(result), ...added } };
}
