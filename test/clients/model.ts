// A model that asks a real client to run shell commands, one a turn, over Messages or Responses.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { text as textOf } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { bash, frame, streamOf, text } from '../support/scripted-model.ts';

export const LAST_WORDS = 'Nothing is left to do.';

/** Codex leaves a slow script running, and its model is meant to wait for it. */
const runningCell = (body) =>
  /Script running with cell ID (\w+)/.exec(JSON.stringify(JSON.parse(body).input.at(-1)))?.[1];

function responsesStream(command, cell_id?) {
  const id = randomUUID();
  const input = `text(await tools.exec_command(${JSON.stringify({ cmd: command })}));`;
  const wait = { name: 'wait', arguments: JSON.stringify({ cell_id, yield_time_ms: 30_000 }) };
  const item = cell_id
    ? { type: 'function_call', id: `fc_${id}`, call_id: `call_${id}`, ...wait }
    : command
      ? { type: 'custom_tool_call', id: `ctc_${id}`, call_id: `call_${id}`, name: 'exec', input }
      : { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: LAST_WORDS }] };
  const response = { id: `resp_${id}`, object: 'response' };
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return [
    { type: 'response.created', response: { ...response, status: 'in_progress', output: [] } },
    { type: 'response.output_item.added', output_index: 0, item: { ...item, ...(command && { input: '' }) } },
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: { ...response, status: 'completed', output: [item], usage } },
  ].map(frame);
}

function messagesStream(command) {
  const frames = streamOf([command ? bash(command) : text(LAST_WORDS)]);
  // The client merges replies that share an id.
  return frames.with(0, frames[0].replace('msg_scripted', `msg_${randomUUID()}`));
}

/** A command may be a function, which the model waits for before it asks for what that gives. */
export async function startModel(commands) {
  const queue = [...commands];
  const bodies = [];
  const server = http.createServer(async (request, response) => {
    const body = await textOf(request);
    const route = request.method === 'POST' && /\/(messages|responses)(?:\?|$)/.exec(request.url)?.[1];
    if (!route) return void response.writeHead(404).end();
    bodies.push(body);
    const isAside = route === 'messages' && !JSON.parse(body).tools?.length;
    const cell = route === 'responses' ? runningCell(body) : undefined;
    const next = isAside || cell ? undefined : queue.shift();
    const command = typeof next === 'function' ? await next() : next;
    const frames = (route === 'messages' ? messagesStream : responsesStream)(command, cell);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(frames.join(''));
  });
  server.on('upgrade', (_request, socket) => socket.end('HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    bodies,
    commandsAsked: () => commands.length - queue.length,
  };
}
