import type { IncomingHttpHeaders } from 'node:http';
import type { ModelRequest } from '../../../agents/wire.ts';
import { type JsonObject, listOf, objectOf, stringOf } from '../../../agents/json.ts';
import { blocksOfItem, remoteToolsOf, toolsOf } from '../../../agents/responses-items.ts';
import type { Protocol } from './protocol.ts';
import { frame, readStream, readWhole, refusal } from './responses-reply.ts';

/** Tools that join a conversation on the way are listed in these items. */
const TOOL_LISTS = new Set<unknown>(['additional_tools', 'tool_search_output']);

function readRequest(body: JsonObject, headers: IncomingHttpHeaders): ModelRequest {
  const items =
    typeof body.input === 'string'
      ? [objectOf({ role: 'user', content: body.input })]
      : listOf(body.input).map(objectOf);
  const tools = [body, ...items.filter(({ type }) => TOOL_LISTS.has(type))].flatMap((list) => toolsOf(list.tools));
  tools.push(...items.flatMap(remoteToolsOf));
  return {
    headers,
    model: stringOf(body.model),
    system: stringOf(body.instructions) ?? '',
    tools: [...new Map(tools.map((tool) => [tool.name, tool])).values()],
    blocks: items.flatMap(blocksOfItem),
    body,
  };
}

function errorOf(status: number, message: string): JsonObject {
  const type = status < 500 ? 'invalid_request_error' : 'server_error';
  return { type, code: type, message, param: null };
}

/** OpenAI Responses. */
export const responses: Protocol = {
  upstream: 'openai',
  handles: (pathname) => /\/responses\/?$/i.test(pathname),
  readRequest,
  pathTo(body, message, nthResult) {
    if (typeof body.input === 'string') return ['input'];
    return nthResult === undefined ? ['input', message] : ['input', message, 'output'];
  },
  asksForStream: (body) => body.stream === true,
  readStream,
  readWhole,
  // Codex does not count a comment as a sign of life.
  keepAlive: frame({
    type: 'response.in_progress',
    response: { object: 'response', status: 'in_progress', output: [] },
  }),
  refusal,
  errorBody: (status, message) => JSON.stringify({ error: errorOf(status, message) }),
  errorFrame: (message) =>
    frame({ type: 'response.failed', response: { status: 'failed', output: [], error: errorOf(502, message) } }),
};
