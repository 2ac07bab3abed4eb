import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { ToolDefinition } from '../../../../src-shared/events.ts';
import { NOTICE_PREFIX } from '../../../../src-shared/notices.ts';
import type { Block, ModelRequest } from '../../../agents/wire.ts';
import { type JsonObject, listOf, objectOf, stringOf } from '../../../agents/json.ts';
import { endingWithoutCalls, isTruncated, partsOf, readCall, textsOf, withCalls } from './chat-calls.ts';
import { frame, readStream } from './chat-stream.ts';
import type { Finished, Protocol, ReplyPart, Stops } from './protocol.ts';

const CHUNK = 'chat.completion.chunk';
/** A message has only one text, so in the history our notices come back joined to the model's own words. */
const BEFORE_NOTICE = new RegExp(`\n\n(?=${NOTICE_PREFIX})`);

const isSystem = ({ role }: JsonObject): boolean => role === 'system' || role === 'developer';

function readHistory(messages: JsonObject[], from: number): Block[] {
  const blocks: Block[] = [];
  let unanswered: { id: string; name: string }[] = [];
  messages.forEach((entry, message) => {
    if (message < from) return;
    const texts = textsOf(entry.content);
    if (entry.role === 'tool' || entry.role === 'function') {
      // Where there are no ids, results come in the order of their calls.
      const named = unanswered.find(({ name }) => name === entry.name);
      const id = stringOf(entry.tool_call_id) ?? (named ?? unanswered[0])?.id ?? '';
      unanswered = unanswered.toSpliced(
        Math.max(
          0,
          unanswered.findIndex((call) => call.id === id),
        ),
        1,
      );
      blocks.push({ message, type: 'result', id, text: texts.join('\n'), isError: false });
    } else if (entry.role === 'assistant') {
      const said = texts.join('').split(BEFORE_NOTICE).filter(Boolean);
      for (const text of said) blocks.push({ message, type: 'text', role: 'assistant', text });
      const calls = partsOf(entry).map(readCall);
      for (const call of calls) blocks.push({ message, type: 'call', ...call });
      unanswered = calls;
    } else {
      const role = entry.role === 'user' ? 'user' : 'system';
      for (const text of texts) blocks.push({ message, type: 'text', role, text });
    }
  });
  return blocks;
}

function readTool(entry: unknown): ToolDefinition {
  const tool = objectOf(entry);
  const { name, description, parameters } = objectOf(tool.function ?? tool.custom ?? tool);
  return { name: stringOf(name) ?? '', description: stringOf(description) ?? '', input_schema: parameters };
}

function readRequest(body: JsonObject, headers: IncomingHttpHeaders): ModelRequest {
  const messages = listOf(body.messages).map(objectOf);
  const firstTurn = messages.findIndex((message) => !isSystem(message));
  const lead = firstTurn < 0 ? messages : messages.slice(0, firstTurn);
  return {
    headers,
    model: stringOf(body.model),
    system: lead.flatMap(({ content }) => textsOf(content)).join('\n'),
    tools: [...listOf(body.tools), ...listOf(body.functions)].map(readTool),
    blocks: readHistory(messages, lead.length),
    body,
  };
}

function readWhole(body: unknown): ReplyPart {
  const reply = objectOf(body);
  const finished: Finished[] = [];
  let slots = 0;
  const choices = listOf(reply.choices).map((entry) => {
    const choice = objectOf(entry);
    const message = objectOf(choice.message);
    const text = textsOf(message.content).join('');
    const parts = partsOf(message);
    const calls = parts
      .filter((part) => !isTruncated(part, choice.finish_reason))
      .map((part) => ({ part, slot: slots++ }));
    if (text) finished.push({ type: 'text', text });
    for (const { part, slot } of calls) finished.push({ type: 'call', slot, call: readCall(part) });

    const rewrite = (stops: Stops): JsonObject | undefined => {
      const kept = calls.filter(({ slot }) => !stops.has(slot)).map(({ part }) => part);
      if (kept.length === parts.length) return undefined;
      const notices = calls.flatMap(({ slot }) => stops.get(slot) ?? []).join('\n\n');
      const finish_reason = kept.length > 0 ? choice.finish_reason : endingWithoutCalls(choice.finish_reason);
      return {
        ...choice,
        message: withCalls(message, kept, text && notices ? `\n\n${notices}` : notices),
        finish_reason,
      };
    };
    return { choice, rewrite };
  });
  return {
    finished,
    rewrite(stops) {
      const changed = choices.map(({ rewrite }) => rewrite(stops));
      if (!changed.some(Boolean)) return undefined;
      return JSON.stringify({ ...reply, choices: choices.map(({ choice }, at) => changed[at] ?? choice) });
    },
  };
}

function refusal(content: string, isStreamed: boolean): string {
  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: 'ember' };
  const usage = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };
  const message = { role: 'assistant', content };
  const ending = { index: 0, finish_reason: 'stop' };
  if (!isStreamed)
    return JSON.stringify({ ...head, object: 'chat.completion', choices: [{ ...ending, message }], usage });
  return [
    frame({ ...head, object: CHUNK, choices: [{ index: 0, delta: message, finish_reason: null }] }),
    frame({ ...head, object: CHUNK, choices: [{ ...ending, delta: {} }], usage }),
    'data: [DONE]\n\n',
  ].join('');
}

const errorOf = (status: number, message: string): JsonObject => ({
  error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error', param: null, code: null },
});

/** OpenAI Chat Completions, which most other providers and local servers speak too. */
export const chat: Protocol = {
  upstream: 'openai',
  handles: (pathname) => /\/chat\/completions\/?$/i.test(pathname),
  readRequest,
  pathTo: (_, message) => ['messages', message, 'content'],
  asksForStream: (body) => body.stream === true,
  readStream,
  readWhole,
  // An empty id, because clients take the first id that they see for the reply's.
  keepAlive: frame({
    id: '',
    object: CHUNK,
    created: 0,
    model: '',
    choices: [{ index: 0, delta: {}, finish_reason: null }],
  }),
  refusal,
  errorBody: (status, message) => JSON.stringify(errorOf(status, message)),
  errorFrame: (message) => frame(errorOf(502, message)),
};
