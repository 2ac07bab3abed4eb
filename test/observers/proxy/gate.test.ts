import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { gateWhole, StreamGate } from '../../../src-main/observers/proxy/gate.ts';
import { anthropic } from '../../../src-main/observers/proxy/protocols/anthropic.ts';
import { bash, frame, messageOf, readReply, streamOf, text, thinking } from '../../support/scripted-model.ts';

const NOTICE = 'Ember stopped a call.';
const ALLOW = { eventId: 'e', recommended: 'allow', action: 'allow' };
const DENY = { eventId: 'e', recommended: 'deny', action: 'deny', notice: NOTICE };
const good = bash('echo "héllo 🌍"', 'toolu_good');
const bad = bash('forbidden', 'toolu_bad');

function setUp({ judge = (call) => (call.input.command === 'forbidden' ? DENY : ALLOW), onGap = ALLOW } = {}) {
  const seen = { calls: [], texts: [], gaps: [], writes: [] };
  const referee = {
    judge: (call, signal) => (seen.calls.push(call), judge(call, signal)),
    onText: (text) => seen.texts.push(text),
    onGap: (reason) => (seen.gaps.push(reason), onGap),
  };
  const client = new AbortController();
  const options = { protocol: anthropic, referee, signal: client.signal };
  const gate = new StreamGate(options, (bytes) => seen.writes.push(bytes));
  const push = (chunk) => gate.push(Buffer.from(chunk));
  return { ...seen, options, client, gate, push, output: () => Buffer.concat(seen.writes).toString() };
}

async function run(chunks, settings?) {
  const { push, gate, output, calls, texts, gaps } = setUp(settings);
  for (const chunk of chunks) await push(chunk);
  await gate.end();
  return { output: output(), calls, texts, gaps };
}

const start = (index, content_block) => frame({ type: 'content_block_start', index, content_block });
const open = (index, id) => start(index, { ...bash('', id), input: {} });
const input = (index, partial_json) =>
  frame({ type: 'content_block_delta', index, delta: { type: 'input_json_delta', partial_json } });
const stop = (index) => frame({ type: 'content_block_stop', index });

describe.each([
  ['LF', '\n'],
  ['CRLF', '\r\n'],
  ['CR', '\r'],
])('with %s line ends', (_, lineEnd) => {
  const bytesOf = (frames) => Buffer.from(frames.join('').replaceAll('\n', lineEnd));

  test('a clean stream passes byte for byte, unknown events, comments and a byte-order mark included', async () => {
    const odd = [': note\n\n', '\n', 'event: novel\ndata: {"type":\ndata: "novel"}\n\n', 'data: [not json\n\n'];
    const bytes = bytesOf(['\uFEFF', ...streamOf([text('Say "é"\nand more text'), good]).toSpliced(7, 0, ...odd)]);
    for (const chunks of [[bytes], [...bytes].map((byte) => [byte])]) {
      const { output, calls, texts } = await run(chunks);
      expect(output).toBe(bytes.toString());
      expect(calls).toEqual([{ id: good.id, name: 'Bash', input: good.input }]);
      expect(texts).toEqual(['Say "é"\nand more text']);
    }
  });

  test('a stream split at any byte gives the same output and verdicts', async () => {
    const bytes = bytesOf(streamOf([text('é'), bad, good]));
    const whole = await run([bytes]);
    expect(readReply(whole.output).content).toEqual([text('é'), text(NOTICE), good]);
    for (let at = 1; at < bytes.length; at++) {
      expect(await run([bytes.subarray(0, at), bytes.subarray(at)])).toEqual(whole);
    }
  });

  test('a call truncated at any byte is never released', async () => {
    const frames = streamOf([text('Hi'), good]);
    const bytes = bytesOf(frames.slice(0, -2));
    const lead = bytesOf(frames.slice(0, 4));
    for (let at = 0; at <= bytes.lastIndexOf('}'); at++) {
      const { output, calls } = await run([bytes.subarray(0, at)]);
      expect(calls).toEqual([]);
      expect(output).not.toMatch(/tool_use|partial_json/);
      if (at >= lead.length) expect(output).toContain(lead.toString());
    }
  });
});

describe('a stopped call', () => {
  test('R12: becomes text and ends the turn, while thinking and safeguard results stay as they were', async () => {
    const safeguard_results = [{ type: 'dangerous_tool_use', status: { tool_uses: { [bad.id]: {} } } }];
    const frames = streamOf([thinking('hmm', 'c2ln'), bad], { safeguard_results });
    const { output } = await run(frames);
    expect(output.startsWith(frames.slice(0, 5).join(''))).toBe(true);
    const content = [thinking('hmm', 'c2ln'), text(NOTICE)];
    expect(readReply(output)).toMatchObject({ content, stop_reason: 'end_turn', safeguard_results });
  });

  test('leaves the stop reason alone while another call remains', async () => {
    expect(readReply((await run(streamOf([good, bad]))).output).stop_reason).toBe('tool_use');
  });

  test('is replaced in an unstreamed reply too, and a clean one is left alone', async () => {
    const gated = (...content) => gateWhole(messageOf(content), setUp().options);
    expect(JSON.parse(await gated(text('a'), bad))).toEqual(messageOf([text('a'), text(NOTICE)]));
    expect(JSON.parse(await gated(bad, good))).toEqual(messageOf([text(NOTICE), good]));
    expect(await gated(text('a'), good)).toBeUndefined();
  });
});

describe('what is judged is what the client will run', () => {
  test.each([
    ['input in the start event', [start(0, bad), stop(0)]],
    ['input as a string', [start(0, { ...bad, input: '{"command":"forbidden"}' }), stop(0)]],
    ['content in message_start', [frame({ type: 'message_start', message: messageOf([bad]) })]],
    ['duplicate keys', [open(0, bad.id), input(0, '{"command":"ls","command":"forbidden"}'), stop(0)]],
    ['an escaped type', [start(0, bad).replace('tool_use', 'tool\\u005fuse'), stop(0)]],
    ['no event names', [start(0, bad), stop(0)].map((frame) => frame.replace(/^event.*\n/, ''))],
    ['a last event with no blank line', [start(0, bad), stop(0).trimEnd()]],
  ])('%s', async (_, frames) => {
    expect(readReply((await run(frames)).output).content).toEqual([text(NOTICE)]);
  });

  test('interleaved calls are told apart', async () => {
    const opening = [open(0, bad.id), open(1, 'b'), input(0, '{"command":"forb'), input(1, '{"command":')];
    const { output } = await run([...opening, input(1, '"ls"}'), stop(1), input(0, 'idden"}'), stop(0)]);
    expect(readReply(output).content).toEqual([text(NOTICE), bash('ls', 'b')]);
  });

  test('invalid JSON is judged as unreadable', async () => {
    const { calls } = await run([open(0, 'a'), input(0, '{"command":"ls'), stop(0)]);
    expect(calls).toMatchObject([{ input: '{"command":"ls', unreadable: expect.stringContaining('JSON') }]);
  });

  test('of two inputs, only the judged one is delivered', async () => {
    const { output, calls } = await run([start(0, bad), input(0, '{"command":"ls"}'), stop(0)]);
    expect(calls[0].input).toEqual({ command: 'ls' });
    expect(output).not.toContain('forbidden');
  });

  test('arguments after the end of a call are dropped', async () => {
    const frames = [open(0, 'a'), stop(0)];
    expect((await run([...frames, input(0, '{"command":"forbidden"}'), stop(0)])).output).toBe(
      frames.join('') + stop(0),
    );
  });

  test('arguments under a name that clients skip are given their true name', async () => {
    const frames = [open(0, 'a'), input(0, '{"command":"ls"}'), stop(0)];
    const misnamed = frames.with(1, frames[1].replace('event: content_block_delta', 'event: ping'));
    expect((await run(misnamed)).output).toBe(frames.join(''));
  });

  test('a server tool is not a call of the client', async () => {
    const frames = streamOf([{ ...bad, type: 'server_tool_use' }]);
    expect(await run(frames)).toMatchObject({ output: frames.join(''), calls: [] });
  });
});

describe('holding', () => {
  const frames = streamOf([text('Hi'), good]);
  const lead = frames.slice(0, 4).join('');

  test('a chunk leaves in one write', async () => {
    const { push, writes } = setUp();
    await push(frames.join(''));
    expect(writes.map(String)).toEqual([frames.join('')]);
  });

  test('R11: text flows at once, and keep-alives go out while a call drips in and awaits its verdict', async () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const approval = Promise.withResolvers();
    const { push, output } = setUp({ judge: () => approval.promise });
    await push(frames.slice(0, 6).join(''));
    expect(output()).toBe(lead);
    await vi.advanceTimersByTimeAsync(25_000);
    const pushed = push(frames.slice(6).join(''));
    await vi.advanceTimersByTimeAsync(20_000);
    expect(output()).toBe(lead + anthropic.keepAlive.repeat(4));
    approval.resolve(ALLOW);
    await pushed;
    await vi.advanceTimersByTimeAsync(60_000);
    expect(output()).toBe(lead + anthropic.keepAlive.repeat(4) + frames.slice(4).join(''));
  });

  test("keep-alives do not hide an upstream that stalls mid-call from the client's own timeout", async () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const { push, output } = setUp();
    await push(frames.slice(0, 6).join(''));
    await vi.advanceTimersByTimeAsync(600_000);
    expect(output()).toBe(lead + anthropic.keepAlive.repeat(12));
  });

  test('a client that leaves during a hold is signalled to the judge, and gets no call', async () => {
    const judge = (_, signal) => new Promise((resolve) => signal.addEventListener('abort', () => resolve(ALLOW)));
    const { push, output, client, gate } = setUp({ judge });
    const pushed = push(frames.join(''));
    await expect.poll(output).toBe(lead);
    client.abort();
    await expect(pushed).rejects.toThrow(/aborted/);
    gate.close();
    expect(output()).toBe(lead);
  });

  test('an error event behind an unfinished call still reaches the client', async () => {
    const error = frame({ type: 'error', error: { type: 'overloaded_error' } });
    expect((await run([...frames.slice(0, 6), error])).output).toBe(lead + error);
  });

  test.each([
    ['open', ALLOW, good],
    ['closed', DENY, text(NOTICE)],
  ])('a judge that throws is a gap, and can fail %s', async (_, onGap, delivered) => {
    const { output, gaps } = await run(frames, { judge: () => Promise.reject(new Error('broken')), onGap });
    expect(gaps).toEqual([expect.stringContaining('broken')]);
    expect(readReply(output).content[1]).toEqual(delivered);
  });
});
