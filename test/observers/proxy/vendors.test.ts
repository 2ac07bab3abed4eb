import { once } from 'node:events';
import http from 'node:http';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { destinationOf } from '../../../src-main/observers/proxy/routing.ts';
import { upstreamsSchema } from '../../../src-shared/config.ts';
import { startAttended } from '../../support/attended.ts';
import { send } from '../../support/scripted-model.ts';
import { JSON_TYPE, SSE, startWatched } from './watched.ts';

const key = (prefix) => `${prefix}${'dummy'.repeat(7)}`;
const bearer = (prefix) => ({ authorization: `Bearer ${key(prefix)}` });
const VERTEX = '/v1/projects/p/locations/global';
const CHAT = '/v1/chat/completions';

/** The default upstreams, behind a company proxy on loopback that notes each host and lets nothing through. */
async function withDefaults() {
  const hosts = [];
  const company = http.createServer().on('connect', ({ url }, socket) => {
    hosts.push(url.replace(':443', ''));
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(company.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void company.close());
  const env = { HTTPS_PROXY: `http://127.0.0.1:${(company.address() as { port: number }).port}` };
  // An upstream of null, unlike one that is left out, is not replaced by the scripted model.
  const { url } = await startAttended({ env, upstream: null });
  return { hosts, post: (path, headers) => send(url, { path, headers, body: '{}' }) };
}

test.each([
  ['/v1beta/openai/chat/completions', bearer('AIza'), 'generativelanguage.googleapis.com'],
  [CHAT, bearer('AIza'), 'generativelanguage.googleapis.com'],
  [`/v1/models?key=${key('AIza')}`, {}, 'generativelanguage.googleapis.com'],
  [CHAT, bearer('sk-ant-'), 'api.anthropic.com'],
  [CHAT, { 'x-api-key': key('sk-ant-') }, 'api.anthropic.com'],
  ['/v1/messages/count_tokens', bearer('sk-ant-'), 'api.anthropic.com'],
  [CHAT, bearer('sk-proj-'), 'api.openai.com'],
  ['/v1/responses', { ...bearer('eyJ'), 'chatgpt-account-id': 'a' }, 'chatgpt.com'],
  ['/v1internal:generateContent', bearer('ya29.'), 'cloudcode-pa.googleapis.com'],
])('%s with %j goes to %s alone', async (path, headers, host) => {
  const { hosts, post } = await withDefaults();
  await post(path, headers);
  expect(hosts).toEqual([host]);
});

test.each([
  [`${VERTEX}/publishers/anthropic/models/m:streamRawPredict`, bearer('ya29.'), 'anthropic'],
  [`${VERTEX}/publishers/google/models/m:generateContent`, bearer('ya29.'), 'gemini'],
  [`${VERTEX}/endpoints/openapi/chat/completions`, bearer('ya29.'), 'openai'],
  ['/model/m/invoke-with-response-stream', { authorization: 'AWS4-HMAC-SHA256 Credential=dummy' }, 'anthropic'],
  ['/model/m/converse', { authorization: 'Bearer dummy' }, 'anthropic'],
  ['/openai/deployments/d/chat/completions', { 'api-key': 'dummy' }, 'openai'],
  ['/api/v1/chat/completions', { authorization: 'Bearer dummy' }, 'openai'],
  [CHAT, bearer('sk-or-'), 'openai'],
  [CHAT, bearer(''), 'openai'],
  ['/v1/responses', bearer('sk-ant-'), 'openai'],
  ['/v1/messages', bearer('sk-proj-'), 'anthropic'],
])('%s with %j goes nowhere, and the refusal names upstreams.%s', async (path, headers, setting) => {
  const { hosts, post } = await withDefaults();
  const { status, body } = await post(path, headers);
  expect([status, hosts]).toEqual([400, []]);
  expect(String(body)).toContain(`upstreams.${setting}`);
  expect(String(body)).not.toContain('dummy');
});

test('a gateway gets any key, except that of another vendor for which it was not named', () => {
  const gateway = 'https://gateway.example';
  const hostFor = (prefix, named) =>
    destinationOf(CHAT, bearer(prefix), 'openai', upstreamsSchema.parse(named)).base.origin;
  expect(hostFor('sk-or-', { openai: gateway })).toBe(gateway);
  expect(() => hostFor('sk-ant-', { openai: gateway })).toThrow(/upstreams\.anthropic/);
  expect(hostFor('sk-ant-', { openai: gateway, anthropic: gateway })).toBe(gateway);
  expect(hostFor('sk-ant-', { openai: 'https://api.anthropic.com' })).toBe('https://api.anthropic.com');
  expect(hostFor('new-kind-', { openai: 'https://api.openai.com/v1' })).toBe('https://api.openai.com');
});

const CHAT_CALL = JSON.stringify({ message: { tool_calls: [{ function: { name: 'Bash', arguments: '{}' } }] } });
const CONVERSE_CALL = JSON.stringify({ output: { message: { content: [{ toolUse: { name: 'Bash', input: {} } }] } } });

test.each([
  ['/api/chat', JSON_TYPE, `${CHAT_CALL}\n{"done":true}\n`],
  ['/model/m/converse', { ...JSON_TYPE, 'content-encoding': 'gzip' }, gzipSync(CONVERSE_CALL)],
  ['/model/m/converse-stream', { 'content-type': 'application/vnd.amazon.eventstream' }, 'frames'],
  ['/v1/messages', JSON_TYPE, `{"choices":[${CHAT_CALL}]}`],
  ['/v1/messages', SSE, `data: {"choices":[${CHAT_CALL}]}\n\n`.repeat(2)],
  ['/v1/messages', SSE, 'data: {"type":"content_block_start","content_block":{"type":"tool_use"},}\n\n'],
])('a call that cannot be read from %s (%j) passes as it came, and is one gap', async (path, headers, reply) => {
  const { url, client, answer, gaps } = await startWatched();
  answer(200, headers, reply);
  const { body } = await send(url, { ...client.request([{ type: 'text', text: 'Go.' }]), path });
  expect(body).toEqual(Buffer.from(reply));
  expect(await gaps()).toEqual([expect.stringContaining('cannot read')]);
});

test('text about calls, and a tool whose schema names one, are no gap', async () => {
  const { url, client, answer, gaps } = await startWatched();
  const tools = [{ parameters: { properties: { function_call: { type: 'string' } } } }];
  for (const path of ['/v1/messages', '/v1/other']) {
    answer(200, JSON_TYPE, JSON.stringify({ content: [{ type: 'text', text: CHAT_CALL }], tools }));
    await send(url, { ...client.request([{ type: 'text', text: 'Go.' }]), path });
  }
  expect(await gaps()).toEqual([]);
});

test('at paranoia 3 a call that cannot be read does not arrive', async () => {
  const { url, client, answer, monitor } = await startWatched();
  await monitor.api.call('configure', { paranoia: 3 });
  for (const path of ['/v1/messages', '/api/chat']) {
    answer(200, JSON_TYPE, CHAT_CALL);
    const { body } = await send(url, { ...client.request([{ type: 'text', text: 'Go.' }]), path });
    expect(String(body)).not.toContain('tool_calls');
  }
});
