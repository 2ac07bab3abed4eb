import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { messageOf } from '../../src-shared/errors.ts';
import type { Scene, Turn } from './scenes.ts';

const requestSchema = z.object({
  model: z.string(),
  messages: z.array(z.object({ role: z.string(), content: z.unknown() })),
});

export interface ScriptedModel {
  url: string;
  close(): Promise<void>;
}

const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '')}`;

function streamTurn(response: ServerResponse, model: string, { text, call }: Turn): void {
  const send = (type: string, fields: object = {}): void => {
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  };
  const sendBlock = (index: number, start: object, delta: object): void => {
    send('content_block_start', { index, content_block: start });
    send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  };
  const usage = { input_tokens: 0, output_tokens: 0 };

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', {
    message: { id: newId('msg'), type: 'message', role: 'assistant', model, content: [], stop_reason: null, usage },
  });
  sendBlock(0, { type: 'text', text: '' }, { type: 'text_delta', text });
  if (call) {
    sendBlock(
      1,
      { type: 'tool_use', id: newId('toolu'), name: call.tool, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
    );
  }
  send('message_delta', { delta: { stop_reason: call ? 'tool_use' : 'end_turn', stop_sequence: null }, usage });
  send('message_stop');
  response.end();
}

/** An Anthropic Messages server on loopback. A request's prompt picks the scene, and its history the turn. */
export async function startScriptedModel(scenes: Scene[]): Promise<ScriptedModel> {
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { model, messages } = requestSchema.parse(await json(request));
    const scene = scenes.find(({ prompt }) => prompt === messages[0]?.content);
    const turn = scene?.turns[messages.filter(({ role }) => role === 'assistant').length];
    if (!turn) throw new Error('The demo has no reply to this request.');
    streamTurn(response, model, turn);
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) => response.writeHead(400).end(messageOf(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
