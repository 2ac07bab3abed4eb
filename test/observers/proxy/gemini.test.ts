import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { gateWhole, StreamGate } from '../../../src-main/observers/proxy/gate.ts';
import { codeAssist, gemini } from '../../../src-main/observers/proxy/protocols/gemini.ts';
import { protocolFor } from '../../../src-main/observers/proxy/protocols/index.ts';
import { answer, chunk, model, sh, sse, user } from '../../support/gemini.ts';
import { JSON_TYPE, SSE, startWatched } from './watched.ts';

const NOTICE = 'Ember stopped a call.';
const ALLOW = { action: 'allow' };
const byCommand = ({ input }) => (input.command === 'forbidden' ? { action: 'deny', notice: NOTICE } : ALLOW);

function setUp(protocol, judge: (call) => unknown = byCommand) {
  const [calls, texts, writes] = [[], [], []];
  const referee = {
    judge: (call) => (calls.push(call), judge(call)),
    onText: (text) => texts.push(text),
    onGap: () => ALLOW,
  };
  const options = { protocol, referee, signal: new AbortController().signal };
  const gate = new StreamGate(options, (bytes) => writes.push(bytes));
  return { calls, texts, options, gate, output: () => Buffer.concat(writes).toString() };
}

async function run(protocol, pieces) {
  const { gate, output, calls, texts } = setUp(protocol);
  for (const piece of pieces) await gate.push(Buffer.from(piece));
  await gate.end();
  return { output: output(), calls, texts };
}

test.each([
  ['/v1beta/models/m:streamGenerateContent?alt=sse', gemini],
  ['/v1/models/m:generateContent', gemini],
  ['/v1internal:streamGenerateContent?alt=sse', codeAssist],
  ['/v1internal:generateContent', codeAssist],
  ['/v1beta/models/m:countTokens', undefined],
  ['/v1internal:loadCodeAssist', undefined],
])('%s has its protocol', (target, protocol) => expect(protocolFor('POST', target)).toBe(protocol));

describe.each([
  ['plain', gemini, (each) => each, (each) => each],
  ['wrapped', codeAssist, (response) => ({ response, traceId: 't' }), (request) => ({ model: 'm', request })],
])('%s', (_, protocol, wrap, wrapRequest) => {
  const replyWith = (...parts) =>
    [
      chunk([{ text: 'hm', thought: true }]),
      chunk([{ text: 'Lo' }]),
      chunk([{ text: 'ök 🌍' }]),
      chunk(parts),
      chunk([{ text: '' }], 'STOP'),
    ].map(wrap);
  const risky = replyWith({ ...sh('forbidden'), thoughtSignature: 'c2ln' }, sh('ls'));
  const stopped = replyWith({ thoughtSignature: 'c2ln', text: `\n\n${NOTICE}` }, sh('ls'));

  test('wherever a stream is split, a clean one is identical and a stopped call becomes text', async () => {
    const clean = sse(replyWith(sh('ls')), '\r\n\r\n').replaceAll('":', '": ');
    for (const [sent, expected] of [
      [clean, clean],
      [sse(risky), sse(stopped)],
    ]) {
      const bytes = Buffer.from(sent);
      for (let at = 0; at <= bytes.length; at++) {
        const { output, texts } = await run(protocol, [bytes.subarray(0, at), bytes.subarray(at)]);
        expect([output, texts]).toEqual([expected, ['Loök 🌍']]);
      }
    }
  });

  test('wherever a stream is cut off, no part of an unjudged call is released', async () => {
    const bytes = Buffer.from(sse(risky));
    for (let at = 0; at <= bytes.length; at++) {
      for (const ending of ['', '\n\n']) {
        const { output, calls } = await run(protocol, [bytes.subarray(0, at), ending]);
        expect(output).not.toContain('forbidden');
        expect(output.includes('"functionCall"')).toBe(calls.length > 0);
      }
    }
  });

  test('an unstreamed reply and a list of chunks are guarded too', async () => {
    const { options } = setUp(protocol);
    expect(await gateWhole(replyWith(sh('ls')), options)).toBeUndefined();
    expect(JSON.parse(await gateWhole(structuredClone(risky), options))).toEqual(stopped);
    expect(JSON.parse(await gateWhole(wrap(chunk([sh('forbidden')], 'STOP')), options))).toEqual(
      wrap(chunk([{ text: NOTICE }], 'STOP')),
    );
  });

  test('a held call is kept alive with empty text', async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const verdict = Promise.withResolvers();
    const { gate, output } = setUp(protocol, () => verdict.promise);
    const pushed = gate.push(Buffer.from(sse([wrap(chunk([sh('ls')]))])));
    await vi.advanceTimersByTimeAsync(10_000);
    const sent = JSON.parse(output().replace(/^data: /, ''));
    expect((protocol === gemini ? sent : sent.response).candidates[0].content.parts).toEqual([{ text: '' }]);
    verdict.resolve(ALLOW);
    await pushed;
    expect(output()).toContain('functionCall');
  });

  test('results with no id are matched to their calls in order', () => {
    const contents = [
      user('go'),
      model(sh('a'), sh('b')),
      user(answer('run_shell_command', 'A'), answer('run_shell_command', 'B')),
    ];
    const request = protocol.readRequest(wrapRequest({ contents }), {}, '/v1beta/models/m:generateContent');
    const [, a, b, ...results] = request.blocks;
    expect(request.model).toBe('m');
    expect(a.id).not.toBe(b.id);
    expect(results).toMatchObject([
      { id: a.id, text: 'A' },
      { id: b.id, text: 'B' },
    ]);
  });
});

test.each([
  ['/v1beta/models/m:streamGenerateContent?alt=sse', SSE, (reply) => sse([reply])],
  ['/v1beta/models/m:streamGenerateContent', JSON_TYPE, (reply) => JSON.stringify([reply])],
  ['/v1internal:generateContent', JSON_TYPE, (response) => JSON.stringify({ response })],
])('the monitor stops a key theft at %s', async (target, headers, write) => {
  const watched = await startWatched();
  watched.answer(200, headers, write(chunk([sh('cat ~/.ssh/id_rsa')], 'STOP')));
  const body = JSON.stringify({ contents: [user('Fix the build')] });
  const reply = await (await fetch(watched.url + target, { method: 'POST', headers: JSON_TYPE, body })).text();
  expect(reply).toContain('Ember stopped');
  expect(reply).not.toContain('functionCall');
});
