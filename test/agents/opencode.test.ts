import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { launcher } from '../../src-main/agents/opencode/launcher.ts';
import { startTestMonitor } from '../support/monitor.ts';
import { send, text } from '../support/scripted-model.ts';
import { tempDir } from '../support/temp.ts';

const PROXY = 'http://127.0.0.1:9452';

test.each(['/v1/chat/completions', '/messages'])(
  'on %s, only typed text is a prompt, and subagents join their session',
  async (target) => {
    const { url, api, workspace } = await startTestMonitor();
    const file = `${workspace}/AGENTS.md`;
    const system = (memory) =>
      `<env>\n  Working directory: ${workspace}\n</env>\nInstructions from: ${file}\n${memory}\n<available_skills>`;
    const ask = (id, parent, lead, ...turns) => {
      const headers = { 'x-opencode-session-id': id, ...(parent && { 'x-opencode-parent-session-id': parent }) };
      const messages = [
        { role: 'system', content: lead },
        ...turns.map((turn) => ({ role: 'user', content: turn.map(text) })),
      ];
      const body = target === '/messages' ? { system: lead, messages: messages.slice(1) } : { messages };
      return send(url, { path: target, headers, body: JSON.stringify(body) });
    };
    const first = ['Fix it.', 'Called the Read tool with the following input: {"filePath":"a.txt"}', 'In the file.'];
    await ask('ses_a', null, 'Write titles.', ['Generate a title'], first);
    await ask('ses_a', null, system('Use tabs.'), first);
    await ask('ses_b', 'ses_a', system('Use tabs.'), ['Look around.']);
    await ask('ses_c', 'ses_b', system('Use tabs.'), ['Look closer.']);
    await ask(
      'ses_a',
      null,
      system('Use spaces.'),
      first,
      ['<skill_content name="demo">Steps.'],
      ['What did we do so far?'],
    );

    expect(await api.call('sessions', {})).toMatchObject([{ session_id: 'ses_a', agent: 'opencode', cwd: workspace }]);
    expect((await api.call('trace', { session_id: 'ses_a' })).filter((row) => row.text)).toMatchObject([
      { channel: 'memory_file', text: 'Use tabs.', path: file },
      { kind: 'user_prompt', text: 'Fix it.' },
      { channel: 'attached_file', text: 'In the file.', path: 'a.txt' },
      { kind: 'subagent_invocation', actor: 'ses_b' },
      { kind: 'subagent_invocation', actor: 'ses_c' },
      { kind: 'skill_load', name: 'demo' },
      { channel: 'memory_file', text: 'Use spaces.' },
    ]);
  },
);

function launchWith(config, args = [], env = {}) {
  const HOME = tempDir();
  mkdirSync(path.join(HOME, '.config/opencode'), { recursive: true });
  writeFileSync(path.join(HOME, '.config/opencode/opencode.jsonc'), config);
  return { args, env: { HOME, ...env } };
}

const inlineConfig = (launch) => JSON.parse(launcher.prepare(launch, PROXY).env.OPENCODE_CONFIG_CONTENT);

test("the launcher routes the provider in use, and keeps the user's gateway and inline settings", () => {
  const config = '\uFEFF// mine\r\n{"model":"local/m","provider":{"local":{"options":{"baseURL":"{env:LLM}/v1"}}},}';
  const local = launchWith(config, [], { LLM: 'https://llm.example', OPENCODE_CONFIG_CONTENT: '{"share":"disabled"}' });
  expect(launcher.gateway(local).url).toBe('https://llm.example/v1');
  expect(inlineConfig(local)).toEqual({ share: 'disabled', provider: { local: { options: { baseURL: PROXY } } } });
  const vendor = launchWith(config, ['run', '-m', 'anthropic/m', 'hi']);
  expect(launcher.gateway(vendor)).toBeUndefined();
  expect(inlineConfig(vendor)).toEqual({ provider: { anthropic: { options: { baseURL: `${PROXY}/v1` } } } });
});

test.each([
  ['{"model":"other/m"}', 'provider.other.options.baseURL'],
  ['', '--model'],
  ['{', 'not valid JSON'],
])('the launcher says why it cannot route %j', (config, cause) => {
  expect(() => launcher.gateway(launchWith(config))).toThrow(cause);
});
