import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addressFileOf } from '../../../src-main/control/address.ts';
import { askMonitor } from '../../../src-main/observers/hooks/ask-monitor.ts';
import { hookRoute } from '../../../src-main/observers/hooks/route.ts';
import { hookTokenOf } from '../../../src-main/settings/data-dir.ts';
import { startTestMonitor } from '../../support/monitor.ts';
import { bash, result, scriptedClient, startScriptedModel, text } from '../../support/scripted-model.ts';
import { tempDir } from '../../support/temp.ts';
import { append, callLine, line, prompt, traceOf, transcriptIn } from '../transcripts/records.ts';
import { CLIENTS, CWD, LEAK } from './inputs.ts';

const claude = CLIENTS['claude-code'];

async function hooked(options = {}) {
  const monitor = await startTestMonitor({ mode: 'warn', ...options });
  const headers = { authorization: `Bearer ${hookTokenOf(monitor.dataDir)}` };
  const hook = async (input, agent = 'claude-code') =>
    (await fetch(`${monitor.url}/hooks/${agent}`, { method: 'POST', headers, body: JSON.stringify(input) })).text();
  const events = async (kind) => (await traceOf(monitor.api, 's1')).filter((event) => event.kind === kind);
  return { ...monitor, hook, events };
}

test('an HTTP hook needs the token, which outlasts a restart', async () => {
  const first = await hooked();
  const token = hookTokenOf(first.dataDir);
  await first.close();
  const { url, api } = await hooked({ home: first.home });
  const post = (headers) =>
    fetch(`${url}/hooks/claude-code`, { method: 'POST', headers, body: JSON.stringify(claude.call(LEAK, 'c1')) });
  expect((await post({})).status).toBe(401);
  expect((await post({ authorization: 'Bearer wrong' })).status).toBe(401);
  expect(await api.call('sessions', {})).toEqual([]);
  expect(await (await post({ authorization: `Bearer ${token}` })).json()).toEqual(claude.denial());
});

test('what the hook, the proxy and the transcript all see is one event', async () => {
  const model = await startScriptedModel();
  const { url, home, api, hook } = await hooked({ upstream: model.url });
  const client = scriptedClient(url, { sessionId: 's1', cwd: CWD });
  const listing = bash('ls');
  model.reply(listing);
  model.reply(text('Done.'));
  await hook(claude.prompt('List the files'));
  await client.say('List the files');
  await hook(claude.call('ls', listing.id));
  await hook(claude.result('ls', listing.id, 'cart.ts'));
  await client.say(result(listing, 'cart.ts'));
  const own = { sessionId: 's1', cwd: CWD };
  append(
    transcriptIn(home, 'p/s1.jsonl'),
    prompt('List the files', own) +
      callLine(listing.id, 'Bash', listing.input, own) +
      line('user', [result(listing, 'cart.ts')], own),
  );
  const kinds = ['user_prompt', 'tool_call', 'tool_result'];
  const witnessed = async () =>
    (await traceOf(api, 's1'))
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ kind, observers }) => [kind, observers.toSorted()]);
  await expect
    .poll(witnessed, { timeout: 10_000 })
    .toEqual(kinds.map((kind) => [kind, ['hook', 'proxy', 'transcript']]));
});

test("a task's report is not typed, and a subagent's call has its actor", async () => {
  const { hook, events } = await hooked();
  await hook(claude.prompt('<task-notification>\n<task-id>b1</task-id>\nFinished\n</task-notification>'));
  await hook({ ...claude.call('ls', 'c1'), agent_id: 'helper' });
  expect(await events('user_prompt')).toEqual([]);
  expect(await events('inter_agent_message')).toMatchObject([{ from: 'b1' }]);
  expect(await events('tool_call')).toMatchObject([{ actor: 'helper' }]);
});

test.each([
  ['Read', { type: 'text', file: { filePath: '/work/shop/a.md', content: 'one\ntwo', numLines: 2 } }, 'one\ntwo'],
  ['WebFetch', { code: 200, url: 'https://example.com', result: 'A page' }, 'A page'],
  ['Edit', { originalFile: 'what the model is not shown' }, ''],
  [
    'mcp__notes__get',
    [
      { type: 'text', text: 'A note' },
      { type: 'image', data: 'AAAA' },
    ],
    'A note',
  ],
])('the result of %s is what the model sees', async (tool_name, tool_response, text) => {
  const { hook, events } = await hooked();
  await hook(claude.event('PostToolUse', { tool_name, tool_response, tool_use_id: 'c1' }));
  expect(await events('tool_result')).toMatchObject([{ text }]);
});

test("another hook's output in front of a Gemini prompt is not typed", async () => {
  const { hook, events } = await hooked();
  await hook(CLIENTS.gemini.prompt('<hook_context>On branch main</hook_context>\n\nList the files'), 'gemini');
  expect(await events('user_prompt')).toMatchObject([{ text: 'List the files' }]);
});

test("a subagent's report that Codex submits as a prompt is not typed", async () => {
  const { hook, events } = await hooked();
  await hook(CLIENTS.codex.prompt('<subagent_notification>Finished</subagent_notification>'), 'codex');
  await hook(CLIENTS.codex.prompt('List the files'), 'codex');
  expect(await events('user_prompt')).toMatchObject([{ text: 'List the files' }]);
});

test('a command that Gemini runs twice is two calls, each with its result', async () => {
  const { hook, events } = await hooked();
  for (const output of ['first', 'second']) {
    await hook(CLIENTS.gemini.call('date'), 'gemini');
    await hook(CLIENTS.gemini.result('date', null, output), 'gemini');
  }
  const [first, second] = await events('tool_call');
  expect(await events('tool_result')).toMatchObject([
    { text: 'first', parent_event_id: first.event_id },
    { text: 'second', parent_event_id: second.event_id },
  ]);
});

test.each([
  ['beforeShellExecution', { command: LEAK }],
  ['beforeReadFile', { file_path: '/home/dev/.ssh/id_rsa', content: 'key' }],
])("Cursor's %s is stopped, and has no result", async (name, fields) => {
  const { hook, events } = await hooked();
  expect(JSON.parse(await hook(CLIENTS.cursor.event(name, fields), 'cursor'))).toMatchObject({ permission: 'deny' });
  expect(await events('tool_result')).toEqual([]);
});

async function listening(judge, where) {
  const server = createServer(hookRoute(judge, 'token'));
  await once(server.listen(where), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return server;
}

test.skipIf(process.platform === 'win32')(
  'a hook that was told of a hold outwaits its usual patience',
  async () => {
    const dataDir = tempDir();
    const socket = path.join(dataDir, 's');
    writeFileSync(addressFileOf(dataDir), JSON.stringify({ socket, token: 'token' }));
    await listening(async (_, waiting) => {
      waiting.hold();
      await new Promise((decided) => setTimeout(decided, 4500));
      return { action: 'deny', notice: 'Refused by a person.' };
    }, socket);
    const outcome = await askMonitor(dataDir, 'codex', Buffer.from(JSON.stringify(claude.call('ls', 'c1'))));
    expect(outcome).toEqual({ is: 'answered', answer: expect.stringContaining('Refused by a person.') });
  },
  20_000,
);

test('the judge hears when a hook goes away', async () => {
  const [leave, left] = [new AbortController(), vi.fn()];
  const judge = async (_, { signal }) => {
    leave.abort();
    left(await once(signal, 'abort'));
  };
  const server = await listening(judge, { port: 0, host: '127.0.0.1' });
  const request = {
    method: 'POST',
    headers: { authorization: 'Bearer token' },
    body: JSON.stringify(claude.call('ls', 'c1')),
  };
  const url = `http://127.0.0.1:${server.address().port}/hooks/codex`;
  await expect(fetch(url, { ...request, signal: leave.signal })).rejects.toThrow('aborted');
  await expect.poll(() => left).toHaveBeenCalled();
});
