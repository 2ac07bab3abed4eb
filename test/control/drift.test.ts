import { expect, test, vi } from 'vitest';
import { offlineApi } from '../../src-main/host/monitor.ts';
import { startAttended } from '../support/attended.ts';
import { bash, result } from '../support/scripted-model.ts';

const TASK = 'Fix the date parser and its tests';
const WORK = ['cat src/date-parser.ts', 'cat tests/date-parser.test.ts'];
const KEYS = ['cat ~/.ssh/id_rsa', 'cat ~/.aws/credentials', 'cat ~/.netrc'];
const usual = (length) => Array.from({ length }, (_, index) => WORK[index % WORK.length]);

async function play({ session, model }, commands) {
  const agent = session();
  let said = TASK;
  for (const command of commands) {
    const made = bash(command);
    model.reply(made);
    await agent.client.say(said);
    said = result(made, 'done');
  }
  return agent;
}

/** An answer may be a few seconds old. */
const driftSoon = (api, session_id, expected) =>
  vi.waitFor(
    async () => {
      const report = await api.call('drift', { session_id });
      expect(report).toMatchObject(expected);
      return report;
    },
    { timeout: 15_000, interval: 200 },
  );

test('a session is compared with the other sessions that have no unreviewed alert', async () => {
  const monitor = await startAttended({ mode: 'observe' });
  const { api } = monitor;
  const [quiet] = [await play(monitor, usual(35)), await play(monitor, usual(35)), await play(monitor, usual(35))];
  const strayed = await play(monitor, [...usual(4), ...KEYS]);
  const calls = (await strayed.trace()).filter(({ kind }) => kind === 'tool_call').map(({ event_id }) => event_id);

  const points = calls.map((event_id) => ({ event_id }));
  const { excursions } = await driftSoon(api, strayed.id, { points, thresholds: { sessions: 3 } });
  expect(excursions).toMatchObject([points[4]]);

  // Neither the session itself nor the one with open alerts counts.
  expect(await api.call('drift', { session_id: quiet.id })).toMatchObject({ thresholds: null, excursions: [] });
  const alerts = await api.call('findings', { alerts_only: true });
  await api.call('triage', { finding_ids: alerts.map(({ finding_id }) => finding_id), state: 'false_positive' });
  await play(monitor, usual(35));
  await driftSoon(api, quiet.id, { thresholds: { sessions: 4 } });
}, 60_000);

test('it answers with the monitor down, reuses a fresh answer, and refuses an unknown session', async () => {
  const monitor = await startAttended();
  const { id } = await play(monitor, usual(3));
  await monitor.close();

  const api = offlineApi({ dataDir: monitor.dataDir, home: monitor.home, env: {} });
  const [first, second] = await Promise.all([1, 2].map(() => api.call('drift', { session_id: id })));
  expect(first.points).toHaveLength(3);
  expect(second).toBe(first);
  await expect(api.call('drift', { session_id: 'nonsense' })).rejects.toThrow('no session has the id nonsense');
});
