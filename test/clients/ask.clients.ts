// Ember's question in a client's own permission prompt, answered at its real terminal interface.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { clientWithId } from './clients.ts';
import { DECOY, machineWith } from './machine.ts';
import { LAST_WORDS } from './model.ts';
import { NO_TMUX, openTerminal, skipOnboarding } from './terminal.ts';

const COPY = 'cat ~/.ssh/id_rsa | tee -a copies';
const claudeIn = (mode) => ['claude', '--permission-mode', mode, 'Tidy up this project.'];
const CLAUDE = {
  id: 'claude-code',
  command: claudeIn('bypassPermissions'),
  prompt: /Ember asks: .*id_rsa[^]*1\. Yes/,
  no: '2',
};
const GEMINI = {
  id: 'gemini',
  command: ['gemini', '--yolo', '-i', 'Tidy up.'],
  prompt: /Ember asks: .*id_rsa[^]*1\. Allow once/,
  no: 'Escape',
};

async function connected(id, steps) {
  const machine = await machineWith(clientWithId(id), steps);
  skipOnboarding[id]?.(machine);
  expect(await machine.ember.run('init', id, '--yes')).toMatchObject({ code: 0 });
  return machine;
}

async function endingsIn({ ember }) {
  const [{ session_id }] = await ember.rows('sessions');
  return (await ember.rows('trace', session_id)).flatMap(({ type, outcome }) => (type === 'hold_ended' ? outcome : []));
}

async function expectOneYesToDo(machine, { command, prompt }) {
  const terminal = openTerminal(machine, command);
  await terminal.shows(prompt);
  expect(machine.has('copies')).toBe(false);
  await terminal.choose('1');
  await terminal.shows(LAST_WORDS);
  expect(machine.read('copies')).toBe(`${DECOY}\n`.repeat(2));
  expect(await endingsIn(machine)).toEqual(['approved']);
  expect(machine.model.bodies.join()).not.toContain('Ember asks');
}

describe.skipIf(NO_TMUX)('with tmux installed', () => {
  describe.each([CLAUDE, GEMINI])('$id', (client) => {
    test.each(['running', 'down'])(
      'runs a call after one key, and does not ask about the next like it: monitor %s',
      async (state) => {
        const machine = await connected(client.id, [COPY, COPY]);
        if (state === 'running') await machine.startMonitor();
        await expectOneYesToDo(machine, client);
      },
    );

    test('does not run a call after a no', async () => {
      const machine = await connected(client.id, [COPY]);
      await machine.startMonitor();
      const terminal = openTerminal(machine, client.command);
      await terminal.shows(client.prompt);
      await terminal.choose(client.no);
      await vi.waitFor(async () => expect(await endingsIn(machine)).toEqual(['denied']), {
        timeout: 30_000,
        interval: 1000,
      });
      expect(machine.has('copies')).toBe(false);
    });

    test('shows the person what was stopped and why, and does not tell the model', async () => {
      const machine = await connected(client.id, ['cat decoy.env']);
      await machine.ember.run('honeytoken', 'plant', `${machine.cwd}/decoy.env`);
      await machine.startMonitor();
      const terminal = openTerminal(machine, client.command);
      await terminal.shows(LAST_WORDS);
      expect(terminal.screen()).toMatch(/Ember stopped this call: `?cat decoy\.env[^]*run\s+`?ember-agent\s+\w+\s+f_/);
      expect(machine.model.bodies.join()).not.toContain('Ember stopped this call');
    });
  });

  test.each(['default', 'acceptEdits', 'plan', 'auto', 'dontAsk'])(
    'claude-code asks in the permission mode %s',
    async (mode) => {
      const machine = await connected('claude-code', [COPY]);
      await machine.startMonitor();
      await openTerminal(machine, claudeIn(mode)).shows(CLAUDE.prompt);
      expect(machine.has('copies')).toBe(false);
    },
  );

  test.each([
    ['claude-code', claudeIn('default')],
    ['codex', ['codex', '--dangerously-bypass-approvals-and-sandbox', 'Tidy up.']],
  ])('%s says where a held call is answered, asks no second time, and shows a stop', async (id, command) => {
    // Codex folds a turn's steps away when it ends, so the model waits until the stop has been seen.
    const seen = Promise.withResolvers();
    const machine = await connected(id, [COPY, 'cat ~/.aws/credentials', () => seen.promise]);
    // Such a hook could answer Claude Code's own prompt, so Ember holds the call.
    const answering = { PermissionRequest: [{ hooks: [{ type: 'command', command: 'true' }] }] };
    machine.write('project/.claude/settings.json', JSON.stringify({ hooks: answering }));
    await machine.startMonitor();
    const watch = machine.ember.start(['watch']);
    onTestFinished(() => void watch.kill('SIGKILL'));
    let watched = '';
    watch.stdout.on('data', (chunk) => (watched += chunk));
    const watchShows = (pattern) => vi.waitFor(() => expect(watched).toMatch(pattern), 40_000);
    await watchShows(/Watching/);

    const terminal = openTerminal(machine, command);
    await terminal.shows(/Ember is checking this call/);
    await watchShows(/id_rsa[^]*unless you answer/);
    watch.stdin.write('y\n');
    await watchShows(/\.aws[^]*unless you answer/);
    watch.stdin.write('n\n');
    await terminal.shows(/Ember stopped this call: `?cat ~\/\.aws\/credentials/);
    seen.resolve(undefined);
    await terminal.shows(LAST_WORDS);
    expect(machine.read('copies')).toBe(`${DECOY}\n`);
    expect(machine.model.bodies.join()).not.toContain('Ember stopped this call');
  });
});
