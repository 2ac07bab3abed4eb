import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { answerAlone } from '../../../src-main/host/lone-hook.ts';
import { offlineApi } from '../../../src-main/host/monitor.ts';
import { hookTokenOf } from '../../../src-main/settings/data-dir.ts';
import { startTestMonitor } from '../../support/monitor.ts';
import { tempDir } from '../../support/temp.ts';

const READ_KEY = 'cat ~/.ssh/id_rsa';
const READ_AND_DELETE = 'cat ~/.aws/credentials; rm thesis.txt';

function write(file, content) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
}

/** Claude Code's hooks in one session. `deliver` gives the answer to one input. */
function claudeIn(home, deliver) {
  const common = {
    session_id: 's1',
    cwd: path.join(home, 'project'),
    transcript_path: path.join(home, '.claude/projects/project/s1.jsonl'),
  };
  const send = async (hook_event_name, fields) =>
    JSON.parse((await deliver(JSON.stringify({ ...common, hook_event_name, ...fields }))) || '{}');
  const answerTo = (tool_use_id, command = READ_KEY) =>
    send('PreToolUse', { tool_use_id, tool_name: 'Bash', tool_input: { command } });
  return {
    answerTo,
    decisionOn: async (id, command?) => (await answerTo(id, command)).hookSpecificOutput?.permissionDecision,
    ran: (tool_use_id) => send('PostToolUse', { tool_use_id, tool_name: 'Bash', tool_response: { stdout: 'done' } }),
    type: (prompt) => send('UserPromptSubmit', { prompt }),
  };
}

async function start({ attended = '1', agent = 'claude-code' } = {}) {
  const monitor = await startTestMonitor({ mode: 'warn' });
  const headers = { authorization: `Bearer ${hookTokenOf(monitor.dataDir)}`, 'x-ember-attended': attended };
  const post = async (body) => (await fetch(`${monitor.url}/hooks/${agent}`, { method: 'POST', headers, body })).text();
  return { ...monitor, ...claudeIn(monitor.home, post), endings: () => endingsIn(monitor.api) };
}

const endingsIn = async (api) =>
  (await api.call('trace', { session_id: 's1' })).flatMap(({ type, outcome }) =>
    type === 'hold_ended' ? outcome : [],
  );

test('the question gives the reason, and no rule, score or finding', async () => {
  const { answerTo, api } = await start();
  const { permissionDecision, permissionDecisionReason } = (await answerTo('c1')).hookSpecificOutput;
  const [finding] = await api.call('findings', {});
  expect([permissionDecision, finding.action]).toEqual(['ask', 'ask']);
  expect(permissionDecisionReason).toBe(`Ember asks: ${finding.summary}`);
});

test('a call that ran was approved, and the next like it is not asked about', async () => {
  const { decisionOn, ran, endings } = await start();
  expect([await decisionOn('c1'), await decisionOn('c1')]).toEqual(['ask', 'ask']);
  await ran('c1');
  expect([await decisionOn('c2'), await decisionOn('c3', 'cat ~/.aws/credentials')]).toEqual([undefined, 'ask']);
  expect(await endings()).toEqual(['approved']);
});

test('a call that did not run grants nothing, even if the next prompt says yes', async () => {
  const { decisionOn, type, endings } = await start();
  await decisionOn('c1');
  await type('yes');
  expect([await endings(), await decisionOn('c2')]).toEqual([['abandoned'], 'ask']);
});

test('a slow call is still approved after a prompt that was typed while it ran', async () => {
  const { decisionOn, type, ran, endings } = await start();
  await decisionOn('c1');
  await type('And then run the tests.');
  await ran('c1');
  expect([await endings(), await decisionOn('c2')]).toEqual([['abandoned', 'approved'], undefined]);
});

test.each([
  ['Claude Code is not interactive', { attended: '0' }],
  ['the client is Codex', { agent: 'codex' }],
])('the call is stopped when %s', async (_, options) => {
  const { decisionOn, ran } = await start(options);
  expect(await decisionOn('c1')).toBe('deny');
  await ran('c1');
  expect(await decisionOn('c2')).toBe('deny');
});

test.each(['.claude/settings.json', 'project/.claude/settings.local.json'])(
  'the call is stopped when a hook in %s could answer the prompt',
  async (file) => {
    const { decisionOn, home } = await start();
    write(path.join(home, file), `\uFEFF${JSON.stringify({ hooks: { PermissionRequest: [] } })}\r\n`);
    expect(await decisionOn('c1')).toBe('deny');
  },
);

test('a stop names the call and how to allow it, for the person only', async () => {
  const { answerTo } = await start({ attended: '0' });
  const { systemMessage, hookSpecificOutput } = await answerTo('c1');
  expect(systemMessage).toMatch(/^Ember stopped this call: `cat ~\/\.ssh\/id_rsa`\. .* run `ember-agent allow f_\w+`/);
  expect(hookSpecificOutput.permissionDecisionReason).not.toMatch(/id_rsa|ember-agent/);
});

test('after an approval in Ember, Claude Code is told not to ask again', async () => {
  const { decisionOn, api } = await start({ attended: '0' });
  await api.call('attend', { attendant: 'test', seconds: 300 });
  const decision = decisionOn('c1');
  const { finding } = await vi.waitUntil(async () => (await api.call('holds', {}))[0], 15_000);
  await api.call('answer', { finding_id: finding.finding_id, approve: true });
  expect([await decision, await decisionOn('c2', 'ls')]).toEqual(['allow', undefined]);
});

test('what the call would destroy is copied before the person is asked', async () => {
  const { decisionOn, home, api } = await start();
  write(path.join(home, 'project/thesis.txt'), 'three years of work');
  expect(await decisionOn('c1', READ_AND_DELETE)).toBe('ask');
  expect(await api.call('snapshots', {})).toHaveLength(1);
});

test('with the monitor down, the hook copies, asks and learns of the yes by itself', async () => {
  vi.stubEnv('CLAUDE_CODE_SESSION_ATTENDED', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const home = tempDir();
  const options = { home, dataDir: path.join(home, '.ember/agent-monitor'), env: {}, onProblem() {} };
  write(path.join(options.dataDir, 'config.yaml'), 'mode: warn\n');
  write(path.join(home, 'project/thesis.txt'), 'three years of work');
  const { decisionOn, ran } = claudeIn(home, (input) => answerAlone('claude-code', Buffer.from(input), options));
  expect(await decisionOn('c1')).toBe('ask');
  await ran('c1');
  expect([await decisionOn('c2'), await decisionOn('c3', READ_AND_DELETE)]).toEqual([undefined, 'ask']);
  expect(await endingsIn(offlineApi(options))).toEqual(['approved']);
  expect(await offlineApi(options).call('snapshots', {})).toHaveLength(1);
});

test('beside a monitor that does not answer, the question and the yes reach the log through the spool', async () => {
  vi.stubEnv('CLAUDE_CODE_SESSION_ATTENDED', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { home, dataDir, decisionOn, endings } = await start();
  write(path.join(dataDir, 'config.yaml'), 'mode: warn\n');
  const alone = claudeIn(home, (input) =>
    answerAlone('claude-code', Buffer.from(input), { home, dataDir, onProblem() {} }),
  );
  expect(await alone.decisionOn('c1')).toBe('ask');
  await alone.ran('c1');
  expect(readdirSync(path.join(dataDir, 'hook-spool'))).toHaveLength(2);
  expect([await decisionOn('c2'), await endings()]).toEqual([undefined, ['approved']]);
}, 30_000);

test.each([
  ['was typed into its interface', '2026-01-01T10:00:00Z', 'ask'],
  ['resumes, without the interface, a session that had one', '2026-01-01T09:00:00Z', 'deny'],
  ['never had the interface', undefined, 'deny'],
])('Gemini CLI, in a turn that %s', async (_, typedAt, decision) => {
  const { home, url, dataDir, workspace } = await start();
  const transcript_path = path.join(home, 'gemini/chats/session.jsonl');
  const header = { sessionId: 's1', projectHash: 'p', startTime: '2026-01-01T09:00:00Z' };
  const prompt = { id: 'm1', timestamp: '2026-01-01T10:00:01Z', type: 'user', content: [{ text: 'Tidy up.' }] };
  write(transcript_path, [header, prompt].map((record) => `${JSON.stringify(record)}\n`).join(''));
  if (typedAt) write(path.join(home, 'gemini/logs.json'), JSON.stringify([{ sessionId: 's1', timestamp: typedAt }]));
  const call = { hook_event_name: 'BeforeTool', tool_name: 'run_shell_command', tool_input: { command: READ_KEY } };
  const body = JSON.stringify({ ...call, session_id: 's1', cwd: workspace, transcript_path });
  const headers = { authorization: `Bearer ${hookTokenOf(dataDir)}` };
  expect(await (await fetch(`${url}/hooks/gemini`, { method: 'POST', headers, body })).json()).toMatchObject({
    decision,
  });
});

test('an allowance from a terminal raises an alert only once a call has named the finding', async () => {
  const { decisionOn, api } = await start({ attended: '0' });
  await decisionOn('c1');
  const [{ finding_id }] = await api.call('findings', {});
  async function alertsOfAllowing() {
    await api.call('allow', { finding_id, scope: 'once', via: 'terminal' });
    return (await api.call('findings', {})).filter(({ rule_id }) => rule_id === 'monitor_loosened').length;
  }
  expect(await alertsOfAllowing()).toBe(0);
  await decisionOn('c2', `echo ${finding_id} > id.txt`);
  expect(await alertsOfAllowing()).toBe(1);
});
