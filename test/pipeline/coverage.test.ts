import { expect, test } from 'vitest';
import { bash, openPipeline, result } from '../support/pipeline.ts';

const AN_HOUR = 3_600_000;

function turn(id, ...observers) {
  for (const observe of observers) {
    observe(bash(id, 'ls'));
    observe(result(id, 'notes.txt'));
  }
}

test('a session that both observers saw whole stays at full fidelity after it ends', () => {
  const ember = openPipeline();
  turn('a', ember.proxy, ember.transcript);
  ember.proxy(bash('stopped', 'cat ~/.ssh/id_rsa'));
  expect(ember.row(AN_HOUR)).toMatchObject({ fidelity: 'full_fidelity', fidelity_reason: null, calls: 2, stops: 1 });
});

test('a call that ran without passing the proxy leaves only the static view', () => {
  const ember = openPipeline();
  turn('a', ember.proxy, ember.transcript);
  turn('b', ember.transcript);
  expect(ember.row()).toMatchObject({
    fidelity: 'degraded_static_only',
    fidelity_reason: '1 of 2 calls ran before Ember saw them.',
  });
});

test('a session with no transcript has only the dynamic view', () => {
  const ember = openPipeline();
  turn('a', ember.proxy);
  expect(ember.row()).toMatchObject({ fidelity: 'degraded_dynamic_only', can_stop: true });
});

test('the transcript is given a moment to catch up before it counts as having missed a result', () => {
  const ember = openPipeline();
  turn('a', ember.proxy, ember.transcript);
  turn('b', ember.proxy);
  expect(ember.row().fidelity).toBe('full_fidelity');
  expect(ember.row(AN_HOUR).fidelity).toBe('degraded_dynamic_only');
});

test('a session that every observer missed part of has failed', () => {
  const ember = openPipeline();
  turn('a', ember.proxy, ember.transcript);
  for (const observer of ['proxy', 'transcript']) {
    ember.pipeline.reportGap({ session: ember.session, observer, stage: 'past' }, `${observer} broke.`);
  }
  expect(ember.row()).toMatchObject({ fidelity: 'failed', fidelity_reason: 'proxy broke. transcript broke.' });
});
