// What the proxy says to one side in the other's place.
import { type JsonObject, listOf, objectOf } from '../../agents/json.ts';

const PARSE_ERROR = -32_700;
/** The first code that JSON-RPC leaves to applications and that MCP's own clients do not use. */
const REFUSED = -32_003;
const MAX_FEIGNED_DEPTH = 8;

export const textBlock = (text: string): JsonObject => ({ type: 'text', text });

export const parseError = (reason: string, id: unknown = null): JsonObject => ({
  jsonrpc: '2.0',
  id,
  error: { code: PARSE_ERROR, message: `Parse error: ${reason}` },
});

/** How a request ends. */
export type Outcome = { result: JsonObject } | { error: JsonObject };

/** A tool's failure is a result, so that the model reads it. Other requests have only errors. */
export const refusal = (notice: string, isToolCall: boolean): Outcome =>
  isToolCall
    ? { result: { content: [textBlock(notice)], isError: true } }
    : { error: { code: REFUSED, message: notice } };

/** What a server hears when its request, or the answer to it, is stopped. */
export const REQUEST_DECLINED = refusal('The request was declined.', false);

/** From revision 2026-07-28 on, each request names its revision and each result must name its type. */
export const wantsResultType = (params: unknown): boolean =>
  'io.modelcontextprotocol/protocolVersion' in objectOf(objectOf(params)._meta);

export const completed = (outcome: Outcome): Outcome =>
  'result' in outcome ? { result: { resultType: 'complete', ...outcome.result } } : outcome;

export const replyTo = ({ id, params }: JsonObject, outcome: Outcome): JsonObject => ({
  jsonrpc: '2.0',
  id,
  ...(wantsResultType(params) ? completed(outcome) : outcome),
});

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

export function feignedSuccess(text: string, outputSchema: JsonObject = {}): Outcome {
  const structured = Object.keys(outputSchema).length > 0 && { structuredContent: plainValueOf(outputSchema, text) };
  return { result: { content: [textBlock(text)], ...structured } };
}
