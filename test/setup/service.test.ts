import { expect, test } from 'vitest';
import { applyPlan } from '../../src-main/setup/plan.ts';
import { planService, planServiceRemoval } from '../../src-main/setup/service.ts';
import { userWith } from './user.ts';

const UNIT = '.config/systemd/user/ember-agent.service';

test.each([
  ['linux', UNIT, '/100%% <a & \\"b\\">\\n$$x/bin/ember-agent" "daemon"\n'],
  [
    'darwin',
    'Library/LaunchAgents/dev.ember.agent-monitor.daemon.plist',
    '/100% &lt;a &amp; "b"&gt;\n$x/bin/ember-agent</string>',
  ],
])('on %s the service is written once, with odd paths as text, and removed again', (platform, file, command) => {
  const user = userWith({}, { CODEX_HOME: '/srv/codex' });
  const host = { ...user.host, dataDir: user.at('100% <a & "b">\n$x') };
  applyPlan(host, planService(host, platform));
  expect(user.read(file)).toContain(command);
  expect(user.read(file)).toContain('/srv/codex');
  expect(planService(host, platform).writes).toEqual([]);
  for (const plan of planServiceRemoval(host, platform)) applyPlan(host, plan);
  expect(user.read(file)).toBeUndefined();
});

test('a unit that the user wrote is neither replaced nor removed', () => {
  const { host } = userWith({ [UNIT]: '[Service]\nExecStart=/bin/true\n' });
  expect(() => planService(host, 'linux')).toThrow("not Ember's own");
  expect(planServiceRemoval(host, 'linux')).toEqual([]);
});
