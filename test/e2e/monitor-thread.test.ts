import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { remoteApi } from '../../src-main/control/client.ts';
import { hookTokenOf } from '../../src-main/settings/data-dir.ts';
import { CLIENTS, LEAK } from '../observers/hooks/inputs.ts';
import { cliIn } from '../support/cli.ts';
import { startDesktop } from '../support/desktop.ts';
import { eventually } from '../support/desktop-process.ts';
import { needsDesktop } from '../support/desktop-tools.ts';

needsDesktop();

async function launch(flags?) {
  const desktop = await startDesktop();
  const ember = await desktop.launchApp(flags);
  const cli = cliIn(desktop.home);
  const { port } = await ember.status();
  /** Goes straight to the monitor's port, so that no hook's own process can judge in its place. */
  async function hook(command, id) {
    const response = await fetch(`http://127.0.0.1:${port}/hooks/claude-code`, {
      method: 'POST',
      headers: { authorization: `Bearer ${hookTokenOf(cli.dataDir)}` },
      body: JSON.stringify(CLIENTS['claude-code'].call(command, id)),
    });
    return response.text();
  }
  return { desktop, ember, cli, port, hook, api: remoteApi(cli.dataDir) };
}

test('hooks are judged while the main thread is blocked, and the tray catches up afterwards', async () => {
  const { desktop, ember, hook, api } = await launch();
  const [blocked, released] = ['blocked', 'released'].map((name) => path.join(desktop.home, name));
  const blocking = ember.app.evaluate(
    (_electron, files) => {
      const fs = process.getBuiltinModule('node:fs');
      fs.writeFileSync(files.blocked, '');
      const never = new Int32Array(new SharedArrayBuffer(4));
      while (!fs.existsSync(files.released)) Atomics.wait(never, 0, 0, 20);
    },
    { blocked, released },
  );
  onTestFinished(() => writeFileSync(released, ''));
  await eventually(() => expect(existsSync(blocked)).toBe(true));

  expect(await hook('git status', 'a')).toBe('');
  expect(await hook(LEAK, 'b')).toContain('"deny"');
  // The monitor can start threads of its own meanwhile.
  expect(await api.call('whatIf', {})).toMatchObject({ calls: 2 });
  expect(desktop.notifications()).toEqual([]);

  writeFileSync(released, '');
  await blocking;
  await eventually(() => expect(desktop.notifications()).toEqual([expect.stringContaining('id_rsa')]));
});

test('a monitor that dies is started again on its port, with its log and the mode that the person chose', async () => {
  const { ember, port, hook, api } = await launch({ mode: 'observe' });
  await ember.page.evaluate(() => window.ember.invoke('configure', { mode: 'warn' }));
  expect(await hook(LEAK, 'a')).toContain('"deny"');
  await eventually(async () => expect((await ember.tray()).menu[0]).toBe('Watching in warn mode'));

  await ember.app.evaluate(() => globalThis.monitorThread.terminate());
  await eventually(async () => expect(await ember.status()).toMatchObject({ running: true, port, mode: 'warn' }));
  expect(await hook(LEAK, 'b')).toContain('"deny"');
  await eventually(async () => expect((await ember.tray()).menu).toContain('2 unseen alerts'));
  expect(await api.call('verify', {})).toMatchObject({ ok: true });
});

test('quitting denies a call that is waiting, and the log has the denial', async () => {
  const { ember, cli, hook, api } = await launch();
  await api.call('attend', { attendant: 'test', seconds: 300 });
  const answer = hook('cat ~/.ssh/id_rsa', 'a');
  await eventually(async () => expect(await api.call('holds', {})).toHaveLength(1));

  ember.app.process().kill();
  expect(await answer).toContain('"deny"');
  expect(await ember.exited).toBe(0);
  expect(await cli.rows('trace', 's1')).toContainEqual(expect.objectContaining({ type: 'hold_ended' }));
});
