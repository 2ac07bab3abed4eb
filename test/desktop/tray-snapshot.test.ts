import { expect, test } from 'vitest';
import { trayMenu } from '../../src-main/desktop/tray-menu.ts';
import { takeSnapshot, trayStateOf } from '../../src-main/desktop/tray-snapshot.ts';
import { startAttended } from '../support/attended.ts';

const labels = (snapshot) => trayMenu(snapshot, {}, new Date()).flatMap(({ label }) => label ?? []);

test('a broken config degrades the tray, and the menu names it', async () => {
  const { api, saveConfig, soon, session } = await startAttended();
  const snapshot = () => takeSnapshot({ shown: api, own: api }, Date.now());
  // A session that never had a transcript has lost nothing.
  await session().runs('ls');
  expect(trayStateOf(await snapshot())).toBe('watching');

  saveConfig('mode: loud\n');
  await soon(async () => expect(trayStateOf(await snapshot())).toBe('degraded'));
  expect(labels(await snapshot()).slice(0, 2)).toEqual([
    'Watching in warn mode, with problems',
    expect.stringContaining('config.yaml'),
  ]);
});

test('a lost gate degrades the tray only while its session is active', async () => {
  const { api, session } = await startAttended();
  await session().runs('ls');
  const lost = (await api.call('sessions', {})).map((row) => ({ ...row, lost: ['gate'] }));
  const own = { call: async (method, params) => (method === 'sessions' ? lost : api.call(method, params)) };

  expect((await takeSnapshot({ shown: api, own }, Date.now())).problems).toEqual([
    expect.stringContaining('can no longer be stopped'),
  ]);
  expect(trayStateOf(await takeSnapshot({ shown: api, own }, Date.now() + 3_600_000))).toBe('watching');
});
