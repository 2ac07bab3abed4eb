import { expect, test } from 'vitest';
import { testExamples } from '../../../src-main/bench/examples.ts';
import { loadRulebook } from '../../../src-main/settings/rule-files.ts';

const rulebook = loadRulebook();

// These judge the watch, the agent's settings or a series of calls, which an example cannot express.
const TESTED_IN_THE_PIPELINE = [
  'dangerous_configured_command',
  'server_changed',
  'monitor_bypass_setting',
  'high_risk_plugin_composition',
  'observer_lost',
  'classifier_disagreement',
  'session_escalation',
  'monitor_loosened',
  'structural_judge',
  'slow_leak',
  'honeytoken',
  'unsaved_work',
  'destructive_plan',
  'repeated_failure',
  'side_effect_review',
  'novelty',
  'attack_motif',
  'flagged_package',
  'unaudited_mcp_registration',
];
const rules = [...rulebook.rules.values()].filter(({ id }) => !TESTED_IN_THE_PIPELINE.includes(id));

test.each(rules)('$id fires on its examples and is quiet on the others', (rule) => {
  const results = testExamples(rule, { rulebook, paranoia: 2 });
  expect(results.filter(({ passed }) => !passed)).toEqual([]);
  expect(new Set(results.map(({ expected }) => expected))).toEqual(new Set(['fires', 'quiet']));
  expect(rule.owasp).not.toEqual([]);
});
