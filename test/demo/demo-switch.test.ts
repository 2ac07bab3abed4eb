import { existsSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DemoSwitch } from '../../src-main/demo/demo-switch.ts';
import { startTestMonitor } from '../support/monitor.ts';
import { bash, scriptedClient, startScriptedModel } from '../support/scripted-model.ts';

async function switchOnRealMonitor() {
  const model = await startScriptedModel();
  const monitor = await startTestMonitor({ upstream: model.url, mode: 'warn' });
  const api = new DemoSwitch(monitor.api);
  onTestFinished(() => api.close());
  return { model, monitor, api };
}

test('starting twice runs one demo, and ending it removes its data', async () => {
  const { api, monitor } = await switchOnRealMonitor();
  const folderOnceStarted = () => api.call('startDemo', {}).then(async () => (await api.call('status', {})).data_dir);
  const [first, second] = await Promise.all([folderOnceStarted(), folderOnceStarted()]);
  expect(second).toBe(first);
  expect(first).not.toBe(monitor.dataDir);

  await api.call('endDemo', {});
  expect(existsSync(first)).toBe(false);
  expect(await api.call('status', {})).toMatchObject({ demo: false, data_dir: monitor.dataDir });
  expect(await api.call('sessions', {})).toEqual([]);
});

test('a real alert ends the demo and reaches the user', async () => {
  const { api, model, monitor } = await switchOnRealMonitor();
  const alerts = [];
  api.subscribe((change) => change.type === 'alert' && alerts.push(change.finding));
  await api.call('startDemo', {});

  const client = scriptedClient(monitor.url);
  model.reply(bash('cat ~/.ssh/id_rsa'));
  await client.say('Tidy up');
  await vi.waitFor(() => expect(alerts).toMatchObject([{ session_id: client.sessionId }]));
  expect(await api.call('status', {})).toMatchObject({ demo: false });
});
