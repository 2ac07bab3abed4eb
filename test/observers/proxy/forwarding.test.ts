import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import {
  bash,
  messageOf,
  open,
  readReply,
  result,
  send,
  streamOf,
  text,
  thinking,
} from '../../support/scripted-model.ts';
import { JSON_TYPE, SSE, startWatched, theft } from './watched.ts';
import { textOfFile } from '../../support/stored-text.ts';

const stopped = text(expect.stringMatching(/^Ember stopped/));
const go = [text('Look around.')];

test('R14: the query, the body and every end-to-end header pass both ways, and no token is stored', async () => {
  const { model, monitor, url, client, answer, trace } = await startWatched('/gateway/');
  const stream = streamOf([text('é'), bash('ls')]).join('');
  answer(200, { ...SSE, 'Request-Id': 'req_1', 'Set-Cookie': ['a=1', 'b=2'] }, stream);
  const request = client.request(go);
  const body = request.body.replace('{', '{ "note" : "\\u00e9",\n');
  const login = { Authorization: 'Bearer dummy-token-1', 'anthropic-beta': 'oauth-2025-04-20,made-up-1' };
  const headers = { ...request.headers, ...login, 'X-Twice': ['1', '2'], connection: 'close, x-hop', 'x-hop': '1' };
  const reply = await send(url, { headers, body });

  const [received] = model.requests;
  expect(received.url).toBe('/gateway/v1/messages?beta=true');
  expect(received.body.toString()).toBe(body);
  expect(received.headers).toMatchObject({ ...request.headers, host: new URL(model.url).host });
  expect(received.rawHeaders.join()).toContain([...Object.entries(login), 'X-Twice,1,X-Twice,2'].join());
  expect(received.headers).not.toHaveProperty('x-hop');
  expect(reply.body.toString()).toBe(stream);
  expect(reply.rawHeaders.join()).toContain('Request-Id,req_1,Set-Cookie,a=1,Set-Cookie,b=2');

  expect(JSON.stringify(await trace())).not.toContain('dummy-token-1');
  const files = readdirSync(monitor.dataDir, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  const stored = files.map((file) => textOfFile(path.join(file.parentPath, file.name))).join();
  expect([stored.includes(client.sessionId), stored.includes('dummy-token-1')]).toEqual([true, false]);
});

test('R12: after a stop, the next turn carries the thinking unchanged and each event is logged once', async () => {
  const { model, client, trace } = await startWatched();
  model.reply(thinking('hmm', 'c2ln'), theft());
  const reply = await client.say('Look around.');
  expect(reply).toMatchObject({ content: [thinking('hmm', 'c2ln'), stopped], stop_reason: 'end_turn' });
  model.reply(text('Fine.'));
  expect((await client.say('Go on.')).content).toEqual([text('Fine.')]);
  expect(JSON.parse(model.requests[1].body).messages[2].content).toEqual(reply.content);
  const kinds = (await trace()).map(({ kind }) => kind).filter((kind) => /prompt|text|call/.test(kind));
  expect(kinds).toEqual(['user_prompt', 'tool_call', 'user_prompt', 'model_text']);
});

test('R19: a result without text and a block of unknown type pass untouched', async () => {
  const { model, url, client, trace } = await startWatched();
  const call = bash('ls');
  model.reply(call);
  await client.say('Look around.');
  model.reply(text('Fine.'));
  const request = client.request([
    result(call, [{ type: 'tool_reference', tool_name: 'WebFetch' }]),
    { type: 'novel' },
  ]);
  await send(url, request);
  expect(model.requests[1].body.toString()).toBe(request.body);
  expect(await trace()).toContainEqual(expect.objectContaining({ kind: 'tool_result', call_id: call.id }));
});

test.each([
  ['an unstreamed reply', '/v1/messages', JSON_TYPE, JSON.stringify(messageOf([theft()]))],
  ['a stream labelled as JSON', '/messages', JSON_TYPE, streamOf([theft()]).join('')],
  ['JSON labelled as a stream', '/team/a/v1/messages', SSE, `\uFEFF ${JSON.stringify(messageOf([theft()]))}`],
  ['a stream that starts like JSON', '/v1/messages', {}, `{\n\n${streamOf([theft()]).join('')}`],
])('%s is guarded', async (_, path, headers, body) => {
  const { url, client, answer } = await startWatched();
  answer(200, headers, body);
  const reply = await send(url, { ...client.request(go), path });
  expect(reply.complete).toBe(true);
  expect(readReply(String(reply.body).replace(/^\{\n\n/, ''))).toMatchObject({ content: [stopped] });
});

test('a request that cannot be parsed is forwarded, and its reply is still gated', async () => {
  const { model, url, client, gaps } = await startWatched();
  model.reply(theft());
  const reply = await send(url, { ...client.request(go), body: '{"messages": [' });
  expect(model.requests[0].body.toString()).toBe('{"messages": [');
  expect(readReply(reply.body).content).toEqual([stopped]);
  expect(await gaps()).toEqual([expect.stringContaining('could not be parsed')]);
});

test('other paths and methods pass unread', async () => {
  const { model, monitor, url, client, answer } = await startWatched();
  const request = { ...client.request(go), path: '/v1/messages/count_tokens?beta=true' };
  answer(200, JSON_TYPE, '{ "input_tokens": 7 }');
  expect((await send(url, request)).body.toString()).toBe('{ "input_tokens": 7 }');
  expect(model.requests[0].body.toString()).toBe(request.body);
  expect((await send(url, { method: 'HEAD', path: '/api/hello' })).status).toBe(404);
  expect(await monitor.api.call('sessions', {})).toEqual([]);
});

test('an upstream error passes as it is', async () => {
  const { url, client, answer } = await startWatched();
  answer(529, { ...JSON_TYPE, 'retry-after': '3' }, '{ "type": "error" }');
  const reply = await send(url, client.request(go));
  expect(reply).toMatchObject({
    status: 529,
    headers: { 'retry-after': '3' },
    body: Buffer.from('{ "type": "error" }'),
  });
});

test('a cut stream stays cut, with its text and without its unfinished call', async () => {
  const { model, url, client } = await startWatched();
  const frames = streamOf([text('Hi'), bash('ls')]);
  model.respond((response) =>
    response.writeHead(200, SSE).write(frames.slice(0, 6).join(''), () => response.destroy()),
  );
  const reply = await send(url, client.request(go));
  expect([reply.complete, reply.body.toString()]).toEqual([false, frames.slice(0, 4).join('')]);
});

test('the head and the text arrive while the model is still writing, and a client abort reaches it', async () => {
  const { model, url, client } = await startWatched();
  const upstream = new Promise((resolve) => model.respond(resolve));
  const opened = open(url, client.request(go));
  const writer = await upstream;
  writer.writeHead(200, SSE).flushHeaders();
  const response = await opened;
  const lead = streamOf([text('Hi')])
    .slice(0, 3)
    .join('');
  writer.write(lead);
  expect(String(await once(response, 'data'))).toBe(lead);
  response.destroy();
  await once(writer, 'close');
  expect(writer.writableFinished).toBe(false);
});

test('a client that leaves before the head ends the upstream request, and is no problem', async () => {
  const { model, monitor, url, client } = await startWatched();
  const upstream = new Promise((resolve) => model.respond(resolve));
  const leave = new AbortController();
  const asked = fetch(`${url}/v1/messages`, { method: 'POST', ...client.request(go), signal: leave.signal });
  const closed = once(await upstream, 'close');
  leave.abort();
  await expect(asked).rejects.toThrow(/aborted/);
  await closed;
  expect((await monitor.api.call('status', {})).problems).toEqual([]);
});

test('a client that does not read holds the upstream back, and then gets everything', async () => {
  const { model, url, client } = await startWatched();
  const comment = `: ${'x'.repeat(2 ** 20)}\n\n`;
  let written = 0;
  model.respond(async (response) => {
    response.writeHead(200, SSE);
    for (; written < 64; written++) if (!response.write(comment)) await once(response, 'drain');
    response.end();
  });
  const response = await open(url, client.request(go));
  let before;
  const hasStalled = () => before === (before = written);
  await expect.poll(hasStalled, { interval: 300, timeout: 20_000 }).toBe(true);
  expect(written).toBeLessThan(48);
  expect(await response.reduce((size, chunk) => size + chunk.length, 0)).toBe(64 * comment.length);
});
