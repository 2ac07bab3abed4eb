// The fixtures are what version 1 of the log stored of the samples, and its export of one of their sessions.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { dataDirOf } from '../../src-main/settings/data-dir.ts';
import { withPlain } from '../../src-main/store/compression.ts';
import { verifyChains } from '../../src-main/store/verify.ts';
import { startTestMonitor } from '../support/monitor.ts';
import { tempDir } from '../support/temp.ts';
import { filesHolding, SAMPLES, secretFor } from './secret-samples.ts';

const fixture = (name) => gunzipSync(readFileSync(path.join(import.meta.dirname, '../fixtures', name)));
const leakedIn = (folder) => Object.keys(SAMPLES).filter((name) => filesHolding(folder, secretFor(name)).length > 0);

function oldDataFolder(damage = '') {
  const home = tempDir();
  const dataDir = dataDirOf({}, home);
  const graph = path.join(dataDir, 'sessions/s0.jsonl');
  mkdirSync(path.dirname(graph), { recursive: true });
  writeFileSync(graph, fixture('graph-v1-with-secrets.jsonl.gz'));
  writeFileSync(path.join(dataDir, 'monitor.db'), fixture('log-v1-with-secrets.db.gz'));
  const db = withPlain(new Sqlite(path.join(dataDir, 'monitor.db'))).exec(damage);
  const verified = verifyChains(db);
  const eventIds = db.prepare("SELECT event_id FROM events WHERE session_id = 's0' ORDER BY seq").pluck().all();
  db.close();
  return { home, dataDir, graph, verified, eventIds };
}

test('an old log and its exports lose their secrets, keep their events, and verify', async () => {
  const { home, dataDir, graph, verified, eventIds } = oldDataFolder();
  expect(leakedIn(dataDir).length).toBeGreaterThan(30);
  const { api } = await startTestMonitor({ home });
  expect(leakedIn(dataDir)).toEqual([]);
  expect(await api.call('verify', {})).toEqual({ ...verified, ok: true });
  const trace = await api.call('trace', { session_id: 's0' });
  expect(trace.map(({ event_id }) => event_id)).toEqual(eventIds);

  expect(readFileSync(graph, 'utf8')).toContain(String.raw`Plain \u009b and \u202e text.`);
  const other = await startTestMonitor();
  await other.api.call('scan', { paths: [graph] });
  expect(await other.api.call('trace', { session_id: 's0' })).toEqual(trace);
});

test.each([
  ["UPDATE events SET body = replace(body, 'curl', 'true') WHERE session_id = 's1'"],
  ["UPDATE events SET body = 'no JSON' WHERE session_id = 's1' AND position = 9"],
  ["DELETE FROM events WHERE session_id = 's1' AND position = 9"],
  ["UPDATE sessions SET chain_head = 'other' WHERE session_id = 's1'"],
])('a chain that was broken is reported at the same row afterwards: %s', async (damage) => {
  const { home, dataDir, verified } = oldDataFolder(damage);
  const { api } = await startTestMonitor({ home });
  expect(await api.call('verify', {})).toEqual({ ...verified, ok: false });
  expect(leakedIn(dataDir)).toEqual([]);
});

test('an old export brings no secret into the log that imports it', async () => {
  const { api, dataDir } = await startTestMonitor();
  await api.call('scan', { paths: [oldDataFolder().graph] });
  expect(await api.call('sessions', {})).toHaveLength(1);
  expect(leakedIn(dataDir)).toEqual([]);
});
