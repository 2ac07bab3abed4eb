import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { SSE, startWatched } from '../observers/proxy/watched.ts';
import { bash, frame, open, scriptedClient, streamOf, text } from '../support/scripted-model.ts';

const halfACall = streamOf([text('One moment.'), bash('touch half-received')])
  .slice(0, -3)
  .join('');

async function expectOthersServed({ model, url }) {
  model.reply(bash('npm test'));
  expect((await scriptedClient(url).say('Run the tests.')).stop_reason).toBe('tool_use');
}

test.each([
  ['dies', (upstream, _reply) => upstream.destroy()],
  ['stalls until the client gives up', (_upstream, reply) => reply.destroy()],
])('an upstream that %s mid-call has its text passed on and its call kept back', async (_, end) => {
  const watched = await startWatched();
  const asked = Promise.withResolvers();
  watched.model.respond((response) => response.writeHead(200, SSE).write(halfACall, () => asked.resolve(response)));
  const reply = await open(watched.url, watched.client.request([text('Go on.')]));
  let received = '';
  reply.on('data', (chunk) => (received += chunk)).on('error', () => {});
  await expect.poll(() => received).toContain('One moment.');
  await expectOthersServed(watched);

  const upstream = await asked.promise;
  const closed = [upstream, reply].map((side) => new Promise((done) => side.on('close', done)));
  end(upstream, reply);
  await Promise.all(closed);
  expect([reply.complete, received.includes('tool_use')]).toEqual([false, false]);
  expect((await watched.trace()).map(({ kind }) => kind)).not.toContain('tool_call');
});

test('a client that stops reading slows its own upstream and nobody else', async () => {
  const watched = await startWatched();
  const piece = frame({ type: 'ping', padding: 'x'.repeat(2 ** 16) });
  const stalled = Promise.withResolvers();
  watched.model.respond(async (response) => {
    response.writeHead(200, SSE);
    let sent = 0;
    const drains = () => Promise.race([once(response, 'drain').then(() => true), sleep(1000)]);
    while (sent < 100e6 && (response.write(piece) || (await drains()))) sent += piece.length;
    stalled.resolve({ sent, closed: once(response, 'close') });
  });
  const reply = await open(watched.url, watched.client.request([text('Go on.')]));
  const { sent, closed } = await stalled.promise;
  expect(sent).toBeLessThan(50e6);
  await expectOthersServed(watched);
  reply.destroy();
  await closed;
});
