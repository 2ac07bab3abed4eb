import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { httpConnection } from '../../src-renderer/monitor/http-connection.ts';

async function connect(token: string) {
  const streams = [];
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== 'Bearer right') response.writeHead(401).end('{"error":"Wrong token."}');
    else if (request.url === '/api/changes') {
      response.flushHeaders();
      streams.push(response);
    } else response.end(JSON.stringify({ result: [request.url, await text(request)] }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const closing = new AbortController();
  onTestFinished(() => {
    closing.abort();
    server.close().closeAllConnections();
  });
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { streams, connection: httpConnection({ origin, token, retryMs: 10, signal: closing.signal }) };
}

test('a call posts its parameters with the token', async () => {
  const { connection } = await connect('right');
  expect(await connection.call('sessions', { limit: 2 })).toEqual(['/api/sessions', '{"limit":2}']);
});

test('a wrong token is told apart from a monitor that is down', async () => {
  const { connection } = await connect('wrong');
  await expect(connection.call('status', {})).rejects.toThrow('Wrong token.');
  await vi.waitFor(() => expect(connection.link()).toBe('refused'));
});

test('a broken stream is reopened, and listeners are told to ask again', async () => {
  const { connection, streams } = await connect('right');
  const [changes, links] = [[], []];
  connection.subscribe((change) => changes.push(change));
  connection.onLink(() => links.push(connection.link()));
  await vi.waitFor(() => expect(streams).toHaveLength(1));
  streams[0].write('\n{"type":"sessions",');
  streams[0].end('"session_ids":["é"]}\n');
  await vi.waitFor(() =>
    expect(changes).toEqual([{ type: 'status' }, { type: 'sessions', session_ids: ['é'] }, { type: 'status' }]),
  );
  expect(links).toEqual(['connected', 'lost', 'connected']);
});
