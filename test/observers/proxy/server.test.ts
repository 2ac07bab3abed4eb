import { once } from 'node:events';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { startProxy } from '../../../src-main/observers/proxy/server.ts';
import { UserError } from '../../../src-shared/errors.ts';
import { open, readReply, send, startScriptedModel, text } from '../../support/scripted-model.ts';

const NOTICE = 'Ember stopped a reply.';
const failsClosed = { submit: () => ({ action: 'allow' }), reportGap: () => ({ action: 'deny', notice: NOTICE }) };

async function setUp() {
  const model = await startScriptedModel();
  const problems = [];
  const upstreams = { anthropic: model.url };
  const onProblem = (line) => problems.push(line);
  const options = { port: 0, upstreams: () => upstreams, intake: failsClosed, agents: [], onProblem };
  const proxy = await startProxy(options);
  onTestFinished(proxy.close);
  return { model, problems, upstreams, options, proxy, url: `http://127.0.0.1:${proxy.port}` };
}

test("Node's fetch and the name localhost are let in, and /healthz is not forwarded", async () => {
  const { model, url, proxy } = await setUp();
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
  model.reply(text('Hi'));
  const reply = await send(url, { headers: { host: `LocalHost:${proxy.port}` }, body: '{}' });
  expect(readReply(reply.body).content).toEqual([text('Hi')]);
  expect(model.requests).toHaveLength(1);
});

test.each([
  ['an Origin', { origin: 'https://page.example' }, 403],
  ['an opaque Origin', { origin: 'null' }, 403],
  ['a Sec-Fetch-Site', { 'sec-fetch-site': 'cross-site' }, 403],
  ['a foreign Host', { host: 'page.example' }, 403],
  ['a Host that only starts like ours', { host: '127.0.0.1.page.example' }, 403],
  ['a WebSocket upgrade', { connection: 'upgrade', upgrade: 'websocket' }, 426],
])('a request with %s is refused', async (_, headers, status) => {
  const { model, url } = await setUp();
  expect((await send(url, { method: 'GET', headers })).status).toBe(status);
  expect(model.requests).toEqual([]);
});

test('no target leads anywhere but to the configured upstream', async () => {
  const { model, url } = await setUp();
  const other = await startScriptedModel();
  const { host } = new URL(other.url);
  expect((await send(url, { path: `${other.url}/v1/messages` })).status).toBe(400);
  const [tunnel, socket] = await once(http.request(url, { method: 'CONNECT', path: host }).end(), 'connect');
  socket.destroy();
  expect(tunnel.statusCode).toBe(405);
  await send(url, { path: `//${host}/x` });
  expect(model.requests.map(({ url }) => url)).toEqual([`//${host}/x`]);
  expect(other.requests).toEqual([]);
});

test('a busy port gives one line that names it and the fix', async () => {
  const { options, proxy } = await setUp();
  const error = await startProxy({ ...options, port: proxy.port }).catch((error) => error);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(new RegExp(`^Port ${proxy.port} is already in use: .*--port.*$`));
});

test.each(['/v1/messages', '/v1/files'])(
  'an unreachable upstream gives %s a 502 that names the cause',
  async (path) => {
    const { model, url, upstreams, problems } = await setUp();
    upstreams.anthropic = `${model.url.replace('//', '//me:secret@')}/secret`;
    model.close();
    const reply = await send(url, { path: `${path}?key=secret`, headers: { 'x-api-key': 'secret' }, body: '{}' });
    const message = `Ember cannot reach the upstream ${model.url}: connect ECONNREFUSED ${new URL(model.url).host}`;
    expect([reply.status, JSON.parse(reply.body)]).toEqual([
      502,
      { type: 'error', error: { type: 'api_error', message } },
    ]);
    expect(problems).toEqual([message]);
  },
);

test('an upstream that is the proxy itself is named instead of looping', async () => {
  const { url, upstreams, problems } = await setUp();
  upstreams.anthropic = url;
  expect((await send(url, { body: '{}' })).status).toBe(502);
  expect(problems).toEqual([expect.stringContaining('is Ember itself')]);
});

test.each(['text/event-stream', 'application/json'])(
  'failing closed, unreadable %s becomes a refusal',
  async (type) => {
    const { model, url } = await setUp();
    model.respond((response) =>
      response.writeHead(200, { 'content-type': type, 'content-encoding': 'novel' }).end('?'),
    );
    const reply = await send(url, { body: '{}' });
    expect(reply).toMatchObject({ status: 200, headers: { 'content-type': type } });
    expect(readReply(reply.body)).toMatchObject({ content: [text(NOTICE)], stop_reason: 'end_turn' });
  },
);

test('closing cuts a stream in flight', async () => {
  const { model, url, proxy, problems } = await setUp();
  model.respond((response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).write(': open\n\n'));
  const reading = (await open(url, { body: '{}' })).toArray();
  await Promise.all([expect(reading).rejects.toThrow('aborted'), proxy.close()]);
  expect(problems).toEqual([]);
});
