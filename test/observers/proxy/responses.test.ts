import { expect, onTestFinished, test, vi } from 'vitest';
import { gateWhole, StreamGate } from '../../../src-main/observers/proxy/gate.ts';
import { responses } from '../../../src-main/observers/proxy/protocols/responses.ts';
import { doneItems, eventsIn, eventsOf, functionCall, message, script, streamOf } from '../../support/responses.ts';
import { frame } from '../../support/scripted-model.ts';

const NOTICE = 'Ember stopped a call.';
const good = functionCall('good', 'read', { path: 'é🌍' }, { namespace: 'mcp__files' });
const bad = script('bad', 'forbidden()');
const notice = expect.objectContaining({ role: 'assistant', content: [expect.objectContaining({ text: NOTICE })] });

function setUp() {
  const [calls, writes] = [[], []];
  const judge = (call) => {
    calls.push(call);
    return JSON.stringify(call).includes('forbidden') ? { action: 'deny', notice: NOTICE } : { action: 'allow' };
  };
  const referee = { judge, onText: () => {}, onGap: (reason) => expect.fail(reason) };
  const options = { protocol: responses, referee, signal: new AbortController().signal };
  const gate = new StreamGate(options, (bytes) => writes.push(bytes));
  return { calls, options, gate, output: () => Buffer.concat(writes).toString() };
}

async function run(...chunks) {
  const { gate, calls, output } = setUp();
  for (const chunk of chunks) await gate.push(Buffer.from(chunk));
  await gate.end();
  return { calls, output: output() };
}

test('a clean stream passes byte for byte, however it is split', async () => {
  const stream = streamOf([message('assistant', 'é'), good]);
  const { output, calls } = await run(...[...Buffer.from(stream)].map((byte) => [byte]));
  expect(output).toBe(stream);
  expect(calls).toEqual([{ id: 'good', name: 'mcp__files__read', input: { path: 'é🌍' } }]);
});

test.each([
  bad,
  functionCall('bad', 'bash', { command: 'forbidden' }),
  { type: 'local_shell_call', call_id: 'bad', action: { type: 'exec', command: ['forbidden'] } },
  { type: 'shell_call', call_id: 'bad', action: { commands: ['ls', 'forbidden'] } },
  { type: 'apply_patch_call', call_id: 'bad', operation: { type: 'delete_file', path: 'forbidden' } },
])('a stopped $type becomes a message, streamed or not', async (call) => {
  const { output, calls } = await run(streamOf([call, good]));
  expect(output).not.toContain('forbidden');
  expect(calls).toHaveLength(2);
  expect(doneItems(output)).toEqual([notice, good]);
  expect(eventsIn(output).at(-1).response.output).toEqual(doneItems(output));
  const whole = await gateWhole({ id: 'resp_1', output: [call, good] }, setUp().options);
  expect(JSON.parse(whole)).toEqual({ id: 'resp_1', output: [notice, good] });
});

test('a clean unstreamed reply is left alone', async () => {
  expect(await gateWhole({ output: [good] }, setUp().options)).toBeUndefined();
});

test('a stream cut at any byte releases a call whole and judged, or not at all', async () => {
  const bytes = Buffer.from(streamOf([good, bad]));
  for (let cut = 0; cut <= bytes.length; cut++) {
    const { output, calls } = await run(bytes.subarray(0, cut));
    expect(output).not.toContain('ctc_bad');
    expect(output.includes('fc_good')).toBe(calls.length > 0);
    if (calls.length > 0) expect(doneItems(output)[0]).toEqual(good);
  }
});

test('a call that the model ran out of tokens for is never released', async () => {
  const { output, calls } = await run(streamOf([{ ...good, status: 'incomplete' }]));
  expect(calls).toEqual([]);
  expect(eventsIn(output).map(({ response }) => response.output)).toEqual([[], []]);
});

test('deltas that differ from the finished call, or follow it, are dropped', async () => {
  const events = eventsOf([good]);
  const stray = { ...events[2], delta: 'forbidden' };
  const { output } = await run(events.toSpliced(-1, 0, stray).with(2, stray).map(frame).join(''));
  expect(output).not.toContain('forbidden');
  expect(doneItems(output)).toEqual([good]);
});

test('a call that shows only in the final response is judged', async () => {
  const { output } = await run(frame(eventsOf([bad]).at(-1)));
  expect(eventsIn(output)[0].response.output).toEqual([notice]);
});

test('a held call is covered by events that Codex counts as progress', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { gate, output } = setUp();
  await gate.push(Buffer.from(frame(eventsOf([good])[1])));
  vi.advanceTimersByTime(10_000);
  gate.close();
  expect(eventsIn(output()).map(({ type }) => type)).toEqual(['response.in_progress']);
});

test('a refusal is a whole reply', () => {
  expect(doneItems(responses.refusal(NOTICE, true))).toEqual([notice]);
  expect(JSON.parse(responses.refusal(NOTICE, false)).output).toEqual([notice]);
});

test('a request gives its tools from wherever they are listed, and takes plain text as input', () => {
  const tools = [{ type: 'namespace', name: 'mcp__files', tools: [{ name: 'read' }] }];
  const request = responses.readRequest(
    { tools: [{ name: 'bash' }], input: [{ type: 'additional_tools', tools }] },
    {},
  );
  expect(request.tools.map(({ name }) => name)).toEqual(['bash', 'mcp__files__read']);
  expect(responses.readRequest({ input: 'hi' }, {}).blocks).toMatchObject([{ role: 'user', text: 'hi' }]);
});
