import type { IncomingHttpHeaders } from 'node:http';
import type { ToolDefinition } from '../../../../src-shared/events.ts';
import type { Block, ModelRequest } from '../../../agents/wire.ts';
import { indexOfNth, objectOf, listOf, type JsonObject } from '../../../agents/json.ts';
import { digest } from '../../../agents/keys.ts';
import { wordsIn } from '../../../agents/provider-results.ts';
import { asText, frame, providerResultsOf, readCall, readStream, readWhole, refusal } from './anthropic-reply.ts';
import type { Protocol } from './protocol.ts';

/** Vertex AI speaks this protocol on paths of its own. */
const ON_VERTEX = /\/publishers\/anthropic\/models\/(?!count-tokens)[^/]+:(?:stream)?rawPredict$/i;

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  403: 'permission_error',
  413: 'request_too_large',
};

const errorOf = (status: number, message: string): JsonObject => ({
  type: 'error',
  error: { type: ERROR_TYPES[status] ?? 'api_error', message },
});

/** Content is a string or a list of blocks, and clients flip between the two. */
const blocksOf = (content: unknown): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content).map(objectOf);

/** The readable text of a result or a system prompt. Documents and search results nest theirs one level down. */
function textOf(content: unknown, isNested = false): string {
  if (typeof content === 'string') return content;
  const texts = blocksOf(content).map((block) => {
    if (block.type === 'text' || isNested) return asText(block.text);
    const source = objectOf(block.source);
    return source.type === 'text' ? asText(source.data) : textOf(block.content ?? source.content, true);
  });
  return texts.filter(Boolean).join('\n');
}

/** The words of a document or a search result that is attached to a message. The person did not write them. */
const attachedText = ({ type, title, context, source, content }: JsonObject): string =>
  type === 'document' || type === 'search_result'
    ? wordsIn([title, context, objectOf(source).type === 'url' ? [] : source, content])
    : '';

const isResult = (block: JsonObject): boolean => block.type === 'tool_result' || attachedText(block) !== '';

function readHistory(messages: unknown): Block[] {
  const blocks: Block[] = [];
  listOf(messages).forEach((entry, message) => {
    const { role: named, content } = objectOf(entry);
    const role = named === 'user' || named === 'assistant' ? named : 'system';
    for (const block of blocksOf(content)) {
      if (block.type === 'text') blocks.push({ message, type: 'text', role, text: asText(block.text) });
      else if (block.type === 'tool_use') blocks.push({ message, type: 'call', ...readCall(block) });
      else if (block.type === 'tool_result') {
        const id = asText(block.tool_use_id);
        blocks.push({ message, type: 'result', id, text: textOf(block.content), isError: block.is_error === true });
      } else if (isResult(block)) {
        const text = attachedText(block);
        blocks.push({ message, type: 'result', id: digest(text), text, isError: false, channel: 'fetched_page' });
      } else blocks.push(...providerResultsOf(block, message));
    }
  });
  return blocks;
}

function readTool(entry: unknown): ToolDefinition {
  const { name, description, input_schema } = objectOf(entry);
  return { name: asText(name), description: asText(description), input_schema };
}

const readRequest = (body: JsonObject, headers: IncomingHttpHeaders): ModelRequest => ({
  headers,
  model: asText(body.model) || undefined,
  system: textOf(body.system),
  tools: listOf(body.tools).map(readTool),
  blocks: readHistory(body.messages),
  body,
});

/** Anthropic Messages. */
export const anthropic: Protocol = {
  upstream: 'anthropic',
  // Claude Code appends /v1/messages to the base URL, opencode only /messages.
  handles: (pathname) => /\/messages\/?$/i.test(pathname) || ON_VERTEX.test(pathname),
  readRequest,
  pathTo(body, message, nthResult) {
    if (nthResult === undefined) return ['messages', message];
    const { content } = objectOf(listOf(body.messages)[message]);
    const at = indexOfNth(content, nthResult, isResult);
    const block = ['messages', message, 'content', at];
    return objectOf(listOf(content)[at]).type === 'tool_result' ? [...block, 'content'] : block;
  },
  asksForStream: (body) => body.stream === true,
  readStream,
  readWhole,
  keepAlive: frame({ type: 'ping' }),
  refusal,
  errorBody: (status, message) => JSON.stringify(errorOf(status, message)),
  errorFrame: (message) => frame(errorOf(502, message)),
};
