// These need a terminal, and a process tree with no agent above the test itself, which the namespace gives.
import { expect, test } from 'vitest';
import { BIN } from '../support/cli.ts';
import { clientWithId } from './clients.ts';
import { machineWith } from './machine.ts';
import { NO_TMUX, openTerminal } from './terminal.ts';

test.skipIf(NO_TMUX).each([
  { parent: 'shell', alerts: false },
  { parent: 'claude', alerts: true },
])('in tmux, "allow" started by $parent raises a second alert: $alerts', async ({ parent, alerts }) => {
  const machine = await machineWith(clientWithId('claude-code'), ['cat ~/.ssh/id_rsa']);
  await machine.ember.run('init', 'claude-code', '--yes');
  await machine.startMonitor();
  await machine.runAgent();
  const [{ finding_id }] = await machine.ember.rows('findings', '--alerts');
  machine.write(`project/${parent}`, `"${process.execPath}" "${BIN}" allow ${finding_id}\nread -r line\n`);
  await openTerminal(machine, ['sh', parent]).shows('Allowed (once)');
  const rules = (await machine.ember.rows('findings')).map(({ rule_id }) => rule_id);
  expect(rules.includes('monitor_loosened')).toBe(alerts);
});
