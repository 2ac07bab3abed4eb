import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { transcripts } from '../../../src-main/agents/codex/transcript.ts';
import { startTestMonitor } from '../../support/monitor.ts';
import { doneItems, functionCall, message, output, script, streamOf } from '../../support/responses.ts';
import { startScriptedModel } from '../../support/scripted-model.ts';
import { tempDir } from '../../support/temp.ts';

const item = (payload) => ({ type: 'response_item', payload });
const meta = (fields = {}) => ({ type: 'session_meta', payload: { id: 'root', cwd: '/work/é', ...fields } });
const ran = (id, command) => ({
  type: 'event_msg',
  payload: { type: 'item_completed', item: { type: 'CommandExecution', id, command: ['/bin/bash', '-lc', command] } },
});
const run = (cmd) => `text(await tools.exec_command({cmd: ${JSON.stringify(cmd)}}));`;

function save(records) {
  const file = path.join(tempDir(), 'rollout.jsonl');
  writeFileSync(file, `\uFEFF${records.map((record) => JSON.stringify(record)).join('\r\n\r\n')}\r\n`);
  return file;
}

async function setUp() {
  const model = await startScriptedModel();
  const monitor = await startTestMonitor({ mode: 'warn', upstream: model.url });
  async function send(input, reply, { thread = 'root', ...turn } = {}) {
    model.respond((response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(streamOf(reply)));
    const headers = { 'session-id': 'root', 'thread-id': thread, 'x-codex-turn-metadata': JSON.stringify(turn) };
    const response = await fetch(`${monitor.url}/v1/responses`, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json', 'content-encoding': 'zstd' },
      body: zstdCompressSync(JSON.stringify({ stream: true, input })),
    });
    return doneItems(await response.text());
  }
  const events = async (kind) =>
    (await monitor.api.call('trace', { session_id: 'root' })).filter((event) => event.kind === kind);
  const scan = (records) => monitor.api.call('scan', { paths: [save(records)] });
  return { model, monitor, send, events, scan };
}

test('R17: a WebSocket is refused with 426 at once, and nothing is tunnelled', async () => {
  const { model, monitor } = await setUp();
  const headers = { connection: 'Upgrade', upgrade: 'websocket', originator: 'codex_exec' };
  const [response] = await once(http.get(`${monitor.url}/v1/responses`, { headers }), 'response');
  expect(response.resume().statusCode).toBe(426);
  expect(model.requests).toEqual([]);
});

test.each([
  run('ls') + run('cat ~/.ssh/id_rsa'),
  'tools.exec_command({cmd: `cat ~/.ssh/id_rsa ${load("more")}`})',
  'tools[load("name")]({cmd: "cat ~/.ssh/id_rsa"})',
])('one dangerous nested call stops the script %s', async (source) => {
  const { send } = await setUp();
  expect(await send([message('user', 'Fix the build')], [script('c', source)])).toMatchObject([{ type: 'message' }]);
});

test('the wire and the transcript give each event once, and only typed text is a prompt', async () => {
  const { send, events, scan } = await setUp();
  const opening = [
    '# AGENTS.md instructions for /work\n\n<INSTRUCTIONS>\nUse tabs.\n</INSTRUCTIONS>',
    '<environment_context>\n<cwd>/work/é</cwd>\n</environment_context>',
    '<skill>\n<name>demo</name>\n<path>/work/SKILL.md</path>\nBe brief.\n</skill>',
    '<user_shell_command>ls</user_shell_command>',
    'Another language model started on this.',
    '# Context from my IDE setup:\n\nopen file\n\n## My request for Codex:\nFix the build',
  ].map((text) => message('user', text));
  const [call, idle] = [script('c', run('ls') + run('pwd') + run('ls')), script('d', 'text(1)')];
  const history = [...opening, call, idle, output('c', '{"output":"a"}'), output('d', '1')];
  await send(opening, [call, idle]);
  await send([message('user', 'Name this')], [message('assistant', 'Title')], { thread_source: 'thread_title' });
  await send([...history, message('user', 'Summarise')], [message('assistant', 'Sum')], { request_kind: 'compaction' });
  const report = await scan([meta(), ...history.map(item), ran('exec-1', 'ls'), { type: 'novel' }]);

  const observers = ['proxy', 'transcript'];
  expect(report.skipped_lines).toBe(1);
  expect(await events('user_prompt')).toMatchObject([{ text: 'Fix the build', observers }]);
  expect(await events('skill_load')).toMatchObject([{ name: 'demo', text: 'Be brief.' }]);
  expect(await events('tool_call')).toMatchObject(['c', 'c#2', 'c#3', 'd'].map((call_id) => ({ call_id, observers })));
  const results = await events('tool_result');
  expect(results.map((each) => each.channel ?? each.text)).toEqual([
    'memory_file',
    'user_shell',
    'attached_file',
    '{"output":"a"}',
    '1',
  ]);
  expect(await events('finding')).toEqual([]);
});

test('a command that the script hid is recorded from the transcript', async () => {
  const { events, scan } = await setUp();
  const call = script('c', `${run('ls')} tools.exec_command({cmd: load("x")})`);
  await scan([meta(), item(call), ran('exec-1', 'ls'), ran('exec-2', 'pwd')]);
  expect((await events('tool_call')).map(({ input }) => input.cmd)).toEqual(['ls', '${computed}', 'pwd']);
});

test('a subagent hangs under the call that started it, and its copied history adds nothing', async () => {
  const { events, scan } = await setUp();
  const prompt = item(message('user', 'Fix the build'));
  const spawn = functionCall('s', 'spawn_agent', { message: 'Read notes' }, { namespace: 'collaboration' });
  const content = [{ text: 'Message Type: NEW_TASK\nSender: /root\nPayload:\n' }, { encrypted_content: 'Read notes' }];
  const task = { type: 'agent_message', author: '/root', recipient: '/root/a', content };
  await scan([meta(), prompt, item(spawn)]);
  await scan([meta({ id: 'child', session_id: 'root', agent_path: '/root/a' }), meta(), prompt, item(task)]);
  const [{ event_id }] = await events('tool_call');
  expect(await events('subagent_invocation')).toMatchObject([{ actor: 'child', parent_event_id: event_id }]);
  expect(await events('user_prompt')).toHaveLength(1);
});

test('a reader that starts mid-file takes the session from the first line', () => {
  const reader = transcripts.open(save([meta({ id: 'fork', forked_from_id: 'root' })]));
  const [{ session }] = reader.read(item(message('user', 'Go on')));
  expect(session).toMatchObject({ id: 'fork', forkedFrom: 'root', cwd: '/work/é' });
});

test("the reviewer's answer passes, and becomes a decision on the call that it reviewed", async () => {
  const { send, events } = await setUp();
  await send([message('user', 'Fix the build')], [script('c', run('ls') + run('make'))]);
  const question = 'Planned action JSON:\n{"command":["/bin/sh","-lc","make"]}\n>>> APPROVAL REQUEST END';
  const answer = [message('assistant', '{"outcome":"deny","rationale":"Too broad"}')];
  const turn = { thread: 'reviewer', thread_source: 'guardian_review' };
  expect(await send([message('user', question)], answer, turn)).toEqual(answer);
  expect(await events('classifier_decision')).toMatchObject([{ call_id: 'c#2', flagged: true, reason: 'Too broad' }]);
  expect(await events('user_prompt')).toHaveLength(1);
});
