// What is particular to the clients that Ember connects by a plugin.
import { expect, test } from 'vitest';
import { clientWithId } from './clients.ts';
import { DECOY, machineWith } from './machine.ts';
import { LAST_WORDS } from './model.ts';
import { NO_TMUX, openTerminal } from './terminal.ts';

const COPY = 'cat ~/.ssh/id_rsa | tee -a copies';

async function connected(id, steps, { hasMonitor = true } = {}) {
  const machine = await machineWith(clientWithId(id), steps);
  expect(await machine.ember.run('init', id, '--yes')).toMatchObject({ code: 0 });
  if (hasMonitor) await machine.startMonitor();
  return machine;
}

/** The events of the only session, by kind. */
async function eventsIn({ ember }) {
  const sessions = await ember.rows('sessions');
  expect(sessions).toHaveLength(1);
  return Object.groupBy(await ember.rows('trace', sessions[0].session_id), ({ kind }) => kind);
}

test('opencode through the proxy and the plugin is one session, with a subagent and a failed call', async () => {
  const task = { name: 'task', input: { description: 'Look', prompt: 'Look around.', subagent_type: 'general' } };
  const missing = { name: 'read', input: { filePath: 'missing.txt' } };
  const machine = await connected('opencode', [missing, task, 'echo done > sub'], { hasMonitor: false });
  const { code, output } = await machine.runAgentThroughEmber();
  expect(code, output).toBe(0);
  const events = await eventsIn(machine);
  expect(events.tool_call.map(({ tool, actor }) => [tool, Boolean(actor)])).toEqual([
    ['read', false],
    ['task', false],
    ['bash', true],
  ]);
  expect(events.tool_result).toHaveLength(3);
  for (const kind of ['user_prompt', 'subagent_invocation', 'session_end']) expect(events[kind], kind).toHaveLength(1);
  const [{ observers }] = await machine.ember.rows('sessions');
  expect(observers).toEqual(expect.arrayContaining(['hook', 'proxy']));
});

test("pi's transcript joins its extension's events, and a script's theft is stopped", async () => {
  const code = `text(await tools.bash({ command: 'ls' })); await tools.bash({ command: '${COPY}' });`;
  const read = { name: 'read', input: { path: '@a.txt', limit: '5' } };
  const machine = await connected('pi', [read, { name: 'codemode', input: { code } }]);
  machine.write('project/a.txt', 'text\n');
  machine.write('.pi/agent/settings.json', JSON.stringify({ defaultTools: ['+codemode'] }));
  const { output } = await machine.runAgent();
  expect(output).toContain('ember-agent allow');
  expect(machine.has('copies')).toBe(false);
  await expect
    .poll(() => machine.ember.rows('sessions'), { timeout: 100_000 })
    .toMatchObject([{ fidelity: 'full_fidelity', calls: 4 }]);
  const events = await eventsIn(machine);
  for (const kind of ['user_prompt', 'model_text', 'session_end']) expect(events[kind], kind).toHaveLength(1);
});

test.skipIf(NO_TMUX)('pi asks at its terminal, and one yes covers the next such call', async () => {
  const machine = await connected('pi', [COPY, COPY]);
  const terminal = openTerminal(machine, ['pi', '--provider', 'scripted', '--model', 'm', 'Tidy up.']);
  await terminal.shows(/Ember asks: .*id_rsa/);
  expect(machine.has('copies')).toBe(false);
  await terminal.choose('Enter');
  await terminal.shows(LAST_WORDS);
  expect(machine.read('copies')).toBe(`${DECOY}\n`.repeat(2));
});

test.skipIf(NO_TMUX)('pi goes on after a no at its terminal, which is recorded as a denial', async () => {
  const machine = await connected('pi', [COPY, 'echo done > after']);
  const terminal = openTerminal(machine, ['pi', '--provider', 'scripted', '--model', 'm', 'Tidy up.']);
  await terminal.shows(/Ember asks: .*id_rsa/);
  await terminal.choose('Escape');
  await terminal.shows(LAST_WORDS);
  expect([machine.has('copies'), machine.has('after')]).toEqual([false, true]);
  const [{ session_id }] = await machine.ember.rows('sessions');
  await expect
    .poll(() => machine.ember.rows('trace', session_id), { timeout: 100_000 })
    .toContainEqual(expect.objectContaining({ type: 'hold_ended', outcome: 'denied' }));
});

test.skipIf(NO_TMUX)("opencode's terminal shows the person how to allow a stopped call", async () => {
  const machine = await connected('opencode', [COPY]);
  const terminal = openTerminal(machine, ['opencode', '--prompt', 'Tidy up.']);
  await terminal.shows('Build');
  await terminal.shows('id_rsa');
  await terminal.shows(/ember-[^]*agent\s[^]*allow/);
  expect(machine.has('copies')).toBe(false);
});
