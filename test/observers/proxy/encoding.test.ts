import zlib from 'node:zlib';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { MAX_BODY_BYTES } from '../../../src-main/observers/proxy/limits.ts';
import { bash, messageOf, open, readReply, send, streamOf, text } from '../../support/scripted-model.ts';
import { JSON_TYPE, SSE, startWatched, theft } from './watched.ts';

const stopped = text(expect.stringMatching(/^Ember stopped/));
const go = [text('Look around.')];
const coded = (headers, coding) => ({ ...headers, 'content-encoding': coding });
const bomb = () => zlib.zstdCompressSync(Buffer.alloc(MAX_BODY_BYTES + 1, ' '));

test.each([
  ['gzip', zlib.gzipSync],
  ['deflate', zlib.deflateSync],
  ['br', zlib.brotliCompressSync],
  ['zstd', zlib.zstdCompressSync],
  ['GZIP, br', (body) => zlib.brotliCompressSync(zlib.gzipSync(body))],
])('R15: %s bodies are inspected, and headers match the bytes', async (coding, compress) => {
  const { model, url, client, answer, trace } = await startWatched();
  const plain = client.request(go);
  const request = { headers: coded(plain.headers, coding), body: compress(plain.body) };

  const long = text('A long answer. '.repeat(3000));
  for (const [type, body] of [
    [SSE, streamOf([long, theft()]).join('')],
    [JSON_TYPE, JSON.stringify(messageOf([long, theft()]))],
  ]) {
    answer(200, coded(type, coding), compress(body));
    const reply = await send(url, request);
    expect(reply.headers).not.toHaveProperty('content-encoding');
    expect(readReply(reply.body).content).toEqual([long, stopped]);
  }
  for (const status of [200, 404]) {
    const body = compress(JSON.stringify(messageOf([bash('ls')])));
    answer(status, coded(JSON_TYPE, coding), body);
    const headers = { 'content-encoding': coding, 'content-length': String(body.length) };
    expect(await send(url, request)).toMatchObject({ status, headers, body });
  }
  expect(model.requests[0]).toMatchObject(request);
  expect(await trace()).toContainEqual(expect.objectContaining({ kind: 'user_prompt', text: 'Look around.' }));
});

test.each([
  ['gzip', zlib.gzipSync],
  ['zstd', zlib.zstdCompressSync],
])('a %s stream that is compressed piece by piece flows as it comes', async (coding, compress) => {
  const { model, url, client } = await startWatched();
  const frames = streamOf([text('Hi'), bash('ls')]);
  const upstream = new Promise((resolve) => model.respond(resolve));
  const opened = open(url, client.request(go));
  const writer = await upstream;
  writer.writeHead(200, coded(SSE, coding)).write(compress(frames[0]));
  const response = await opened;
  await once(response, 'readable');
  writer.end(Buffer.concat(frames.slice(1).map((frame) => compress(frame))));
  expect(Buffer.concat(await response.toArray()).toString()).toBe(frames.join(''));
});

test.each(['novel', 'gzip'])('a reply that cannot be decoded as %s passes as it is, and is a gap', async (coding) => {
  const { url, client, answer, gaps } = await startWatched();
  answer(200, coded(SSE, coding), 'opaque bytes');
  const expected = { headers: { 'content-encoding': coding }, body: Buffer.from('opaque bytes') };
  expect(await send(url, client.request(go))).toMatchObject(expected);
  expect(await gaps()).toEqual([expect.stringContaining('could not be decoded')]);
});

test('a request past the limit, as sent or decoded, is refused and not forwarded', async () => {
  const { model, url, client } = await startWatched();
  const { headers } = client.request(go);
  for (const request of [
    { headers: coded(headers, 'zstd'), body: bomb() },
    { headers: { ...headers, 'content-length': MAX_BODY_BYTES + 1 } },
  ]) {
    const reply = await send(url, request);
    expect(reply.status).toBe(413);
    expect(JSON.parse(reply.body).error.message).toContain('limit of 128 MiB');
  }
  expect(model.requests).toEqual([]);
});

test('a reply past the limit is refused, and is a gap', async () => {
  const { url, client, answer, gaps } = await startWatched();
  answer(200, coded(SSE, 'zstd'), bomb());
  expect(await send(url, client.request(go))).toMatchObject({ status: 502, headers: { 'x-should-retry': 'false' } });
  expect(await gaps()).toEqual([expect.stringContaining('limit of 128 MiB')]);
});
