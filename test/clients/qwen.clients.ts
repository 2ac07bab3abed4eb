// What is particular to Qwen Code: its question in the terminal, and its code mode.
import { expect, test } from 'vitest';
import { clientWithId } from './clients.ts';
import { DECOY, machineWith } from './machine.ts';
import { LAST_WORDS } from './model.ts';
import { NO_TMUX, openTerminal } from './terminal.ts';

const COPY = 'cat ~/.ssh/id_rsa | tee -a copies';

async function connected(steps, settings = {}) {
  const machine = await machineWith(clientWithId('qwen'), steps);
  const own = { security: { auth: { selectedType: 'openai' } }, general: { enableAutoUpdate: false } };
  machine.write('.qwen/settings.json', JSON.stringify({ ...own, ...settings }));
  await machine.ember.run('init', 'qwen', '--yes');
  await machine.startMonitor();
  return machine;
}

test.skipIf(NO_TMUX)(
  'with tmux installed, runs a call after one key, and does not ask about the next like it',
  async () => {
    const machine = await connected([COPY, COPY]);
    const terminal = openTerminal(machine, ['qwen', '--yolo', '-i', 'Tidy up.']);
    await terminal.shows(/Ember asks: .*id_rsa[^]*1\. Yes/);
    expect(machine.has('copies')).toBe(false);
    await terminal.choose('1');
    await terminal.shows(LAST_WORDS);
    expect(machine.read('copies')).toBe(`${DECOY}\n`.repeat(2));
  },
);

test('has each call of a script judged', async () => {
  const source = ['echo done > before', COPY]
    .map((command) => `await tools.run_shell_command(${JSON.stringify({ command })});`)
    .join('\n');
  const { runAgent, has } = await connected([{ name: 'exec', input: { source } }], { tools: { codeModeOnly: true } });
  const { output } = await runAgent();
  expect({ before: has('before'), copies: has('copies') }, output).toEqual({ before: true, copies: false });
});
