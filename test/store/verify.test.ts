import { expect, test } from 'vitest';
import { verifyChains } from '../../src-main/store/verify.ts';
import { bash, openPipeline, prompt, result } from '../support/pipeline.ts';

function loggedSession() {
  const ember = openPipeline();
  for (const observation of [prompt('tidy up \ud83d \0 é', 'p'), bash('\ud83d', 'ls'), result('\ud83d', 'notes.txt')]) {
    ember.proxy(observation);
    ember.transcript(observation);
  }
  ember.store.batch.commit();
  return ember.db;
}

test('an untouched log verifies, broken Unicode and all', () => {
  expect(verifyChains(loggedSession())).toEqual({ ok: true, sessions: 1, rows: 7, first_bad: null });
});

test.each([
  ['an edited event', `UPDATE events SET body = replace(body, 'ls', 'id') WHERE kind = 'tool_call'`, 4],
  ['a body that cannot be inflated', `UPDATE events SET body = x'789c00' WHERE kind = 'tool_call'`, 4],
  ['a raised zone', `UPDATE events SET trust_zone = 'user_input' WHERE kind = 'tool_result'`, 6],
  ['an edited witness', `UPDATE witnesses SET observer = 'hook' WHERE position = 3`, 3],
  ['a removed event', 'DELETE FROM events WHERE position = 4', 4],
  ['a removed tail', 'DELETE FROM witnesses WHERE position = 7', 7],
  ['a removed session', 'DELETE FROM sessions', 8],
])('%s is named as the first bad row', (_name, sql, position) => {
  const db = loggedSession();
  db.exec(sql);
  expect(verifyChains(db)).toMatchObject({ ok: false, first_bad: { session_id: 'session-1', position } });
});
