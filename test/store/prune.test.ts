import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { offlineApi } from '../../src-main/host/monitor.ts';
import { LEAK } from '../observers/hooks/inputs.ts';
import { append, prompt } from '../observers/transcripts/records.ts';
import { startAttended } from '../support/attended.ts';
import { startTestMonitor } from '../support/monitor.ts';

// These import megabytes, on threads that give way to the other tests.
vi.setConfig({ testTimeout: 120_000 });

const idsIn = async (api) => (await api.call('sessions', {})).map(({ session_id }) => session_id);

/** Sessions of about a megabyte each, named by how many days they have been idle. */
async function withHistory() {
  const monitor = await startAttended();
  const file = path.join(monitor.home, 'history.jsonl');
  for (const days of [30, 20, 10, 0]) {
    const timestamp = new Date(Date.now() - days * 86_400_000).toISOString();
    append(file, prompt(`${days} `.padEnd(1e6, '-'), { sessionId: `${days}`, timestamp }));
  }
  await monitor.api.call('scan', { paths: [file] });
  await monitor.close();
  return { ...monitor, offline: offlineApi({ ...monitor, env: {} }) };
}

test('prune deletes by age or size with the monitor down, spares a running session, and shrinks the file', async () => {
  const { offline, dataDir } = await withHistory();
  await expect(offline.call('prune', {})).rejects.toThrow('no limit is set');
  expect(await offline.call('prune', { retention_days: 25 })).toMatchObject({ sessions: 1 });
  await offline.call('prune', { retention_mb: 3 });
  expect(await idsIn(offline)).toEqual(['0', '10']);
  await offline.call('prune', { retention_mb: 1 });
  expect(await idsIn(offline)).toEqual(['0']);
  expect(statSync(path.join(dataDir, 'monitor.db')).size).toBeLessThan(1.5e6);
  expect(await offline.call('verify', {})).toMatchObject({ ok: true });
});

test('a monitor keeps to retention_mb by itself', async () => {
  const { home, saveConfig } = await withHistory();
  saveConfig('retention_mb: 3');
  const { api } = await startTestMonitor({ home });
  await vi.waitFor(async () => expect(await idsIn(api)).toEqual(['0', '10']), 15_000);
});

test('forget leaves no word of a session, alerts on an unseen alert, and lets the agent go on', async () => {
  const { api, session, dataDir, lastAlert } = await startAttended();
  const [gone, kept] = [session(), session()];
  await gone.runs(LEAK, 'My plan is marmalade.');
  await kept.runs('npm test');
  const { path: exported } = await api.call('exportGraph', { session_id: gone.id });

  expect(await api.call('forget', { session_id: gone.id })).toMatchObject({ sessions: 1, open_alerts: 1 });
  expect([await idsIn(api), existsSync(exported)]).toEqual([[kept.id], false]);
  const files = readdirSync(dataDir).filter((name) => /^monitor\.db(?:-wal)?$/.test(name));
  expect(files.filter((name) => readFileSync(path.join(dataDir, name)).includes('marmalade'))).toEqual([]);
  expect((await lastAlert()).summary).toContain('forget deleted open alerts');
  await expect(api.call('forget', { session_id: gone.id })).rejects.toThrow('no session has the id');
  expect([await gone.runs('npm test'), await gone.runs(LEAK)]).toEqual([true, false]);
  expect(await api.call('verify', {})).toMatchObject({ ok: true });
});

test('exports count toward the limit of size', async () => {
  const { offline, dataDir } = await withHistory();
  for (const session_id of await idsIn(offline)) await offline.call('exportGraph', { session_id });
  await offline.call('prune', { retention_mb: 5 });
  expect(readdirSync(path.join(dataDir, 'sessions'))).toEqual(['0.jsonl', '10.jsonl']);
  expect(await idsIn(offline)).toEqual(['0', '10']);
});
