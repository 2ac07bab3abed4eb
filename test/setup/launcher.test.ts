import { expect, test } from 'vitest';
import { hookCommand } from '../../src-main/setup/host.ts';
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
    `${launcher} mode observe`,
    `sh ${launcher} mode observe`,
    `bash ${launcher} allow f_1`,
    `sh -c '. "$0"' ${launcher} mode observe`,
    `echo {} | ${hookCommand(user.host, 'claude-code')}`,
  ];
  expect(await stoppedOf(commands)).toEqual(commands);
});
