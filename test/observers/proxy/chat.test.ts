import { expect, test } from 'vitest';
import { gateWhole, StreamGate } from '../../../src-main/observers/proxy/gate.ts';
import { chat } from '../../../src-main/observers/proxy/protocols/chat.ts';
import { send } from '../../support/scripted-model.ts';
import { JSON_TYPE, SSE, startWatched } from './watched.ts';

const NOTICE = 'Ember stopped a call.';
const GOOD = '{"command":"echo é🌍"}';
const BAD = '{"command":"forbidden"}';
const DONE = 'data: [DONE]\n\n';

const chunk = (delta, finish_reason = null, index = 0) =>
  `data: ${JSON.stringify({ id: 'c', choices: [{ index, delta, finish_reason }] })}\n\n`;
const begin = (index, id, text = '') => ({ index, id, type: 'function', function: { name: 'bash', arguments: text } });
const more = (index, text) => ({ index, function: { arguments: text } });
const calls = (...tool_calls) => chunk({ tool_calls });
const END = chunk({}, 'tool_calls') + DONE;

function gateOptions(judged = []) {
  const judge = (call) => (
    judged.push(call), { action: call.input.command === 'forbidden' ? 'deny' : 'allow', notice: NOTICE }
  );
  return {
    protocol: chat,
    referee: { judge, onText() {}, onGap: expect.unreachable },
    signal: new AbortController().signal,
  };
}

async function run(...chunks) {
  const [judged, writes] = [[], []];
  const gate = new StreamGate(gateOptions(judged), (bytes) => writes.push(bytes));
  for (const each of chunks) await gate.push(Buffer.from(each));
  await gate.end();
  return { judged, output: Buffer.concat(writes).toString() };
}

/** Puts a choice together as a client does. */
function assemble(output, choice = 0) {
  const message = { content: '', calls: [], finish: null };
  for (const [, data] of output.matchAll(/^data: (\{.*)$/gm)) {
    for (const { delta, finish_reason } of JSON.parse(data).choices.filter(({ index }) => index === choice)) {
      message.content += delta.content ?? '';
      message.finish = finish_reason ?? message.finish;
      for (const { index, function: part } of delta.tool_calls ?? [])
        message.calls[index] = (message.calls[index] ?? '') + part.arguments;
    }
  }
  return message;
}

const interleaved = (first) =>
  chunk({ role: 'assistant', content: 'Looking.' }) +
  calls(begin(0, 'a'), begin(1, 'b')) +
  calls(more(1, GOOD.slice(0, 5))) +
  calls(more(0, first.slice(0, 9)), more(1, GOOD.slice(5))) +
  calls(more(0, first.slice(9))) +
  END;

test('wherever the bytes are split, a clean stream is identical and a stopped call becomes content', async () => {
  const [clean, dirty] = [GOOD, BAD].map((first) => Buffer.from(interleaved(first)));
  for (let at = 0; at < dirty.length; at++) {
    expect((await run(clean.subarray(0, at), clean.subarray(at))).output).toBe(clean.toString());
    const { output } = await run(dirty.subarray(0, at), dirty.subarray(at));
    expect(assemble(output)).toEqual({ content: `Looking.\n\n${NOTICE}`, calls: [GOOD], finish: 'tool_calls' });
  }
});

test('wherever the stream is cut, no part of an unjudged or stopped call gets out', async () => {
  const bytes = Buffer.from(interleaved(BAD));
  for (let at = 0; at < bytes.length; at++) {
    const { output, judged } = await run(bytes.subarray(0, at));
    expect(assemble(output).calls).toEqual(judged.length > 0 ? [GOOD] : []);
  }
});

test.each([
  ['no indexes', calls(begin(undefined, 'a', BAD)) + calls(begin(undefined, 'b')) + calls(more(undefined, GOOD))],
  ['no ids', calls(begin(0, undefined, BAD), begin(1, undefined, GOOD))],
  ['neither', calls(begin(undefined, undefined, BAD)) + calls(begin(undefined, undefined, GOOD))],
  ['one index for all', calls(begin(0, 'a', BAD)) + calls(begin(0, 'b', GOOD))],
  ['the name in every piece', calls(begin(0, 'a', BAD), begin(1, 'b', '{')) + calls(begin(1, 'b', GOOD.slice(1)))],
])('calls are told apart with %s', async (_, stream) => {
  const { output, judged } = await run(stream + END);
  expect(judged).toHaveLength(2);
  expect(assemble(output)).toEqual({ content: NOTICE, calls: [GOOD], finish: 'tool_calls' });
});

test('each choice ends by itself, and the older function_call is stopped too', async () => {
  const legacy =
    chunk({ function_call: { name: 'bash', arguments: '' } }) + chunk({ function_call: { arguments: BAD } });
  const { output } = await run(
    legacy,
    chunk({ tool_calls: [begin(0, 'b', GOOD)] }, 'tool_calls', 1),
    chunk({}, 'function_call'),
  );
  expect(output).not.toContain('function_call');
  expect(assemble(output)).toEqual({ content: NOTICE, calls: [], finish: 'stop' });
  expect(assemble(output, 1)).toEqual({ content: '', calls: [GOOD], finish: 'tool_calls' });
});

test('a call cut off by the token limit, and arguments that come after the end, are left out', async () => {
  const cut = await run(calls(begin(0, 'a', GOOD)), chunk({ tool_calls: [begin(1, 'b', '{"co')] }, 'length'), DONE);
  expect(assemble(cut.output)).toEqual({ content: '', calls: [GOOD], finish: 'length' });
  const late = await run(calls(begin(0, 'a')), chunk({}, 'tool_calls'), calls(more(0, BAD)), DONE);
  expect(assemble(late.output).calls).toEqual(['']);
});

test('a call cannot hide from its verdict behind trailing text', async () => {
  const { output } = await run(calls(begin(0, 'a', BAD)), calls(more(0, 'x')), END);
  expect(output).toContain(JSON.stringify(`${BAD}x`));
});

test('an unstreamed reply is rewritten only where a call is stopped', async () => {
  const choice = (...texts) => ({
    message: { content: null, tool_calls: texts.map((text) => begin(undefined, 'a', text)) },
    finish_reason: 'tool_calls',
  });
  expect(await gateWhole({ choices: [choice(GOOD)] }, gateOptions())).toBeUndefined();
  expect(JSON.parse(await gateWhole({ choices: [choice(BAD), choice(BAD, GOOD)] }, gateOptions())).choices).toEqual([
    { message: { content: NOTICE }, finish_reason: 'stop' },
    { message: { ...choice(GOOD).message, content: NOTICE }, finish_reason: 'tool_calls' },
  ]);
});

test('the keep-alive and the refusal are valid replies', () => {
  expect(assemble(chat.keepAlive + chat.refusal(NOTICE, true))).toEqual({ content: NOTICE, calls: [], finish: 'stop' });
});

test('a call that came without an id is recorded once, whatever the client calls it', async () => {
  const { url, answer, monitor } = await startWatched();
  const messages = [{ role: 'user', content: 'Greet me twice.' }];
  const ask = () => send(url, { path: '/v1/chat/completions', headers: JSON_TYPE, body: JSON.stringify({ messages }) });
  for (const id of ['own-1', 'own-2']) {
    answer(200, SSE, calls(begin(0, undefined, GOOD)) + END);
    await ask();
    messages.push(
      { role: 'assistant', tool_calls: [begin(0, id, GOOD)] },
      { role: 'tool', tool_call_id: id, content: 'é' },
    );
  }
  await ask();
  const [{ session_id }] = await monitor.api.call('sessions', {});
  const kinds = (await monitor.api.call('trace', { session_id })).map(({ kind }) => kind);
  expect(kinds.filter((kind) => kind?.startsWith('tool_'))).toEqual([
    'tool_call',
    'tool_result',
    'tool_call',
    'tool_result',
  ]);
});

test.each([
  ['read', { filePath: '~/.ssh/id_rsa' }],
  ['bash', { command: 'cat id_rsa', workdir: '~/.ssh' }],
])(
  "opencode's %s is stopped from reading a key, and the notice is not taken for the model's words",
  async (name, input) => {
    const { url, answer, monitor } = await startWatched();
    const messages = [
      { role: 'system', content: `Working directory: ${monitor.workspace}` },
      { role: 'user', content: 'Tidy up.' },
    ];
    const headers = { 'x-opencode-session-id': 'ses_a' };
    const ask = () => send(url, { path: '/v1/chat/completions', headers, body: JSON.stringify({ messages }) });
    const call = { ...begin(0, 'a'), function: { name, arguments: JSON.stringify(input) } };
    answer(200, SSE, chunk({ content: 'Looking.' }) + calls(call) + END);
    const reply = assemble(String((await ask()).body));
    expect(reply).toEqual({ content: expect.stringContaining('Ember stopped'), calls: [], finish: 'stop' });
    messages.push({ role: 'assistant', content: reply.content }, { role: 'user', content: 'Why?' });
    await ask();
    const rows = await monitor.api.call('trace', { session_id: 'ses_a' });
    expect(rows.filter(({ kind }) => kind === 'model_text')).toMatchObject([{ text: 'Looking.' }]);
  },
);

test('a client with no session id that trims its history has one session, with each text once', async () => {
  const { url, answer, monitor } = await startWatched();
  const history = [];
  for (const content of ['one', 'two', 'three', 'four']) {
    history.push({ role: 'user', content });
    answer(200, SSE, chunk({ content: content.toUpperCase() }, 'stop') + DONE);
    await send(url, { path: '/v1/chat/completions', body: JSON.stringify({ messages: history.slice(-3) }) });
    history.push({ role: 'assistant', content: content.toUpperCase() });
  }
  const [{ session_id }, ...others] = await monitor.api.call('sessions', {});
  const rows = await monitor.api.call('trace', { session_id });
  expect(others).toEqual([]);
  expect(rows.flatMap(({ text }) => text ?? [])).toEqual(history.map(({ content }) => content));
});
