import { expect, test } from 'vitest';
import { bash, call, openPipeline, result } from '../support/pipeline.ts';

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

function openCodex() {
  const ember = openPipeline();
  ember.session.agent = 'codex';
  return { ...ember, hook: ember.from('hook', 'pending') };
}

test("a command that Codex types is a missed call, also as a script's second, and an answer is none", () => {
  const ember = openCodex();
  turn('a', ember.hook, ember.transcript);
  ember.transcript(call('b', 'write_stdin', { chars: 'y\n' }));
  expect(ember.row().fidelity).toBe('full_fidelity');
  ember.transcript(call('b#2', 'write_stdin', { chars: 'touch a\n' }));
  expect(ember.row()).toMatchObject({
    fidelity: 'degraded_static_only',
    fidelity_fix: expect.stringContaining('ember-agent run'),
    can_stop: true,
  });
});

test.each([
  ['hook', 'deny'],
  ['proxy', 'allow'],
])("after a stop, a bare shell that Codex's transcript reports before the %s gets %s", (gate, action) => {
  const ember = openCodex();
  ember[gate](bash('a', 'cat ~/.ssh/id_rsa'));
  ember.transcript(bash('b', 'bash'));
  expect(ember[gate](bash('b', 'bash')).action).toBe(action);
});
