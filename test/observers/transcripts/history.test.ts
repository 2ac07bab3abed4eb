import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test, vi } from 'vitest';
import { offlineApi } from '../../../src-main/host/monitor.ts';
import { startTestMonitor } from '../../support/monitor.ts';
import { bash } from '../../support/scripted-model.ts';
import { tempDir } from '../../support/temp.ts';

function oldTranscript(home, sessionId, daysAgo) {
  const when = new Date(Date.now() - daysAgo * 86_400_000);
  const file = path.join(home, '.claude/projects/-app', `${sessionId}.jsonl`);
  const message = { role: 'assistant', content: [bash('cat ~/.ssh/id_rsa')] };
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify({ type: 'assistant', sessionId, cwd: '/app', timestamp: when, message })}\n`);
  utimesSync(file, when, when);
}

test('the first start imports recent history newest first and alerts nobody', async () => {
  const home = tempDir();
  for (const [id, daysAgo] of Object.entries({ older: 9, newer: 2, ancient: 90 })) oldTranscript(home, id, daysAgo);
  const first = await startTestMonitor({ home });
  const changes = [];
  first.api.subscribe((change) => changes.push(change.type));
  await vi.waitFor(async () => expect(await first.api.call('sessions', {})).toHaveLength(2), 10_000);
  await vi.waitFor(async () => expect((await first.api.call('status', {})).importing).toBeNull());
  const lastFoundFirst = await first.api.call('findings', { alerts_only: true });
  expect(lastFoundFirst).toMatchObject([
    { session_id: 'older', imported: true },
    { session_id: 'newer', imported: true },
  ]);
  expect(changes).not.toContain('alert');
});

const sessionIdsOf = async ({ api }) => (await api.call('sessions', {})).map(({ session_id }) => session_id).sort();

async function usedOnce() {
  const home = tempDir();
  oldTranscript(home, 'first', 1);
  const monitor = await startTestMonitor({ home });
  await vi.waitFor(async () => expect(await sessionIdsOf(monitor)).toEqual(['first']), 10_000);
  await vi.waitFor(async () => expect((await monitor.api.call('status', {})).importing).toBeNull());
  await monitor.close();
  return monitor;
}

test('a later start imports every session that ran while the monitor was off, however long ago', async () => {
  const { home, dataDir } = await usedOnce();
  const firstStart = JSON.stringify(new Date(Date.now() - 60 * 86_400_000));
  const log = new Sqlite(path.join(dataDir, 'monitor.db'));
  log.prepare("UPDATE key_values SET value = ? WHERE key = 'history_imported'").run(firstStart);
  log.close();
  for (const [id, daysAgo] of Object.entries({ today: 0.01, weeks: 45, ancient: 90 })) oldTranscript(home, id, daysAgo);

  const monitor = await startTestMonitor({ home });
  await vi.waitFor(async () => expect(await sessionIdsOf(monitor)).toEqual(['first', 'today', 'weeks']), 10_000);
  expect(await monitor.api.call('findings', { session_id: 'today', alerts_only: true })).toMatchObject([
    { imported: true },
  ]);
});

test('catching up does not bring back a session that was forgotten before its transcript was followed', async () => {
  const { home, dataDir } = await usedOnce();
  oldTranscript(home, 'private', 2);
  oldTranscript(home, 'older', 3);
  const offline = offlineApi({ dataDir, home, env: {} });
  await offline.call('scan', { paths: [path.join(home, '.claude/projects/-app/private.jsonl')] });
  await offline.call('forget', { session_id: 'private' });

  const monitor = await startTestMonitor({ home });
  await vi.waitFor(async () => expect(await sessionIdsOf(monitor)).toContain('older'), 10_000);
  expect(await sessionIdsOf(monitor)).toEqual(['first', 'older']);
});
