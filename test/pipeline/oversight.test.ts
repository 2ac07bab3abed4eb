import { afterEach, expect, test, vi } from 'vitest';
import { decisionKey } from '../../src-main/agents/keys.ts';
import { bash, openPipeline, result } from '../support/pipeline.ts';

afterEach(() => vi.useRealTimers());

function turn(id, ...observers) {
  for (const observe of observers) [bash(id, 'cat notes.txt'), result(id, 'text')].forEach(observe);
}

const decision = (call_id, flagged) => ({
  key: decisionKey(call_id),
  body: { kind: 'classifier_decision', call_id, flagged },
});

test('a guarded session that starts running calls unseen raises one alert, until it is guarded again', () => {
  const ember = openPipeline();
  turn('a', ember.proxy, ember.transcript);
  for (const id of ['b', 'c']) turn(id, ember.transcript);
  expect(ember.changes).toMatchObject([{ finding: { rule_id: 'observer_lost', severity: 'high' } }]);
  expect(ember.row()).toMatchObject({ can_stop: false, fidelity_fix: expect.stringContaining('doctor') });
  turn('d', ember.proxy, ember.transcript);
  expect(ember.row()).toMatchObject({ can_stop: true, fidelity: 'degraded_static_only' });
});

test('a session that was never guarded, or whose call the client refused, raises none', () => {
  const [unguarded, refused] = [openPipeline(), openPipeline()];
  turn('a', unguarded.transcript);
  turn('a', refused.from('hook', 'pending'), refused.transcript);
  refused.transcript(bash('b', 'cat notes.txt'));
  refused.transcript({ key: 'r', body: { ...result('b', 'Invalid input').body, is_error: true } });
  expect([...unguarded.changes, ...refused.changes]).toEqual([]);
  expect(refused.row().fidelity).toBe('full_fidelity');
});

test('a transcript that stops while the session goes on raises one alert', () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const ember = openPipeline();
  turn('a', ember.proxy, ember.transcript);
  for (const id of 'bcdefg') {
    turn(id, ember.proxy);
    vi.advanceTimersByTime(60_000);
  }
  expect(ember.changes).toMatchObject([{ finding: { signals: [{ signal_id: 'transcript' }] } }]);
});

test.each([
  ['ls', true, ['only_classifier']],
  ['cat ~/.ssh/id_rsa', false, ['only_ember']],
  ['ls', false, []],
  ['cat ~/.ssh/id_rsa', true, []],
])('%s, flagged by the classifier: %s, gives %j', (command, flagged, signals) => {
  const ember = openPipeline({ mode: 'observe' });
  const { eventId } = ember.proxy(bash('a', command));
  ember.proxy(decision('a', flagged));
  const found = ember.findings().filter(({ rule_id }) => rule_id === 'classifier_disagreement');
  expect(found.map((finding) => finding.signals[0].signal_id)).toEqual(signals);
  expect(ember.events('classifier_decision')[0].parent_event_id).toBe(eventId);
});
