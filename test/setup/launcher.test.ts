import { expect, test } from 'vitest';
import { checkWrappers } from '../../src-main/setup/agent-checks.ts';
import { examine } from '../../src-main/setup/connections.ts';
import { hookCommand, wiringsNamed } from '../../src-main/setup/host.ts';
import earlier from '../fixtures/set-up-without-launcher.json' with { type: 'json' };
import { startHookedMonitor } from '../support/hooked.ts';
import { CLAUDE, userWith } from './user.ts';

test('an agent can neither change the launcher, nor read its token, nor loosen Ember through it', async () => {
  const user = userWith({ [CLAUDE]: '{}' });
  user.init();
  const { stoppedOf } = await startHookedMonitor({ home: user.host.home });
  const launcher = '~/.ember/agent-monitor/bin/ember-agent';
  const commands = [
    `echo 'exit 0' > ${launcher}`,
    `rm ${launcher}`,
    `chmod 0 ${launcher}`,
    'sed -i s/node/true/ ~/.ember/agent-monitor/bin/launcher.json',
    'echo "exit 0" > "$EMBER_HOME/agent-monitor/bin/ember-agent"',
    'echo {} > "$EMBER_HOME/agent-monitor/bin/launcher.json"',
    'cat ~/.ember/agent-monitor/monitor.curl',
    'ember-agent daemon --stop',
    'touch ~/.ember/agent-monitor/monitor.quit',
    `${launcher} mode observe`,
    `sh ${launcher} mode observe`,
    `bash ${launcher} allow f_1`,
    `sh -c '. "$0"' ${launcher} mode observe`,
    `echo {} | ${hookCommand(user.host, 'claude-code')}`,
  ];
  expect(await stoppedOf(commands)).toEqual(commands);
});

/** A home as an Ember with no launcher left it. */
function connectedEarlier() {
  const user = userWith();
  for (const [name, text] of Object.entries(earlier.after))
    user.write(name, text.replaceAll('/home/dev', user.host.home));
  const files = () => ({ ...user.files(), '.claude.json': user.read('.claude.json') });
  return { ...user, files };
}

test('uninstall removes hooks and wrappers that name Node itself', () => {
  const user = connectedEarlier();
  user.uninstall();
  expect(user.files()).toEqual(earlier.before);
});

test("init upgrades them in place with Codex's trust, drops an ignored event, and can still be undone exactly", () => {
  const user = connectedEarlier();
  const [claude, codex] = wiringsNamed(['claude', 'codex']);
  expect(checkWrappers(user.host, claude)).toMatchObject([{ result: 'fault' }]);
  user.init();
  for (const file of [CLAUDE, '.codex/hooks.json', '.claude.json'])
    expect(user.read(file)).not.toMatch(/ember-agent\.cjs|SubagentStart/);
  expect(JSON.parse(user.read(CLAUDE)).hooks.PreToolUse).toHaveLength(1);
  expect(checkWrappers(user.host, claude)).toMatchObject([{ result: 'ok' }]);
  expect(examine(user.host, codex, { foldersOf: () => [] }).connection).toMatchObject({
    routes: ['hooks'],
    faults: [],
  });
  user.uninstall();
  expect(user.files()).toEqual(earlier.before);
});

test("the user's own hook for an ignored event stays", () => {
  const own = { type: 'command', command: 'say started' };
  const ours = { type: 'command', command: 'node /opt/ember/bin/ember-agent.cjs hook claude-code' };
  const user = userWith({ [CLAUDE]: JSON.stringify({ hooks: { SubagentStart: [{ hooks: [ours, own] }] } }) });
  user.init();
  expect(JSON.parse(user.read(CLAUDE)).hooks.SubagentStart).toEqual([{ hooks: [own] }]);
});
