import { expect, test } from 'vitest';
import { hookTokenOf } from '../../src-main/settings/data-dir.ts';
import { startAttended } from '../support/attended.ts';

const READ_KEY = 'cat ~/.ssh/id_rsa';

async function start() {
  const monitor = await startAttended();
  const session = monitor.session();
  const headers = { authorization: `Bearer ${hookTokenOf(monitor.dataDir)}` };
  async function hook(name, fields) {
    const body = JSON.stringify({ session_id: session.id, cwd: monitor.workspace, ...fields });
    return (await fetch(`${monitor.url}/hooks/${name}`, { method: 'POST', headers, body })).text();
  }
  const type = (name, prompt) => hook(name, { hook_event_name: 'UserPromptSubmit', prompt });
  return { ...monitor, session, hook, type };
}

test('the proxy leaves a stop to hooks that run has fixed, and it raises one alert', async () => {
  const { session, type, hook, alerts } = await start();
  await type('claude-code.run', 'Tidy up.');
  const { id, name, input } = (await session.ask(READ_KEY, 'Tidy up.')).content.find(({ type }) => type === 'tool_use');
  const call = { hook_event_name: 'PreToolUse', tool_use_id: id, tool_name: name, tool_input: input };
  expect(await hook('claude-code', call)).toContain('"deny"');
  expect(alerts.map(({ action }) => action)).toEqual(['deny']);
});

test('the proxy stops the call itself beside hooks that a settings file could switch off', async () => {
  const { session, type } = await start();
  await type('claude-code', 'Tidy up.');
  expect(await session.runs(READ_KEY, 'Tidy up.')).toBe(false);
});

test('the proxy stops the call itself in a turn that the fixed hooks did not report', async () => {
  const { session, type } = await start();
  await type('claude-code.run', 'Tidy up.');
  expect(await session.runs(READ_KEY, 'Go on with it.')).toBe(false);
});
