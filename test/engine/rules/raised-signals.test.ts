import { expect, test } from 'vitest';
import { scriptOf } from '../../../src-main/bench/examples.ts';
import { rehearse } from '../../../src-main/bench/rehearse.ts';
import { compileRulebook, conclude, ruleFileSchema } from '../../../src-main/engine/index.ts';
import { SIGNALS_IN_CODE } from '../../../src-main/engine/rules/raised-signals.ts';
import { PACKAGE_ROOT } from '../../../src-main/settings/package-root.ts';
import { loadRulebook, readRuleFolder } from '../../../src-main/settings/rule-files.ts';

const rulebook = loadRulebook();
const UNREADABLE = { tool: 'Bash', input: { command: 3 } };
const rulesOn = (book) =>
  rehearse(scriptOf(UNREADABLE), { rulebook: book, paranoia: 2 }).findings.map(({ rule_id }) => rule_id);

test('every shipped signal with no condition is one that the code declares', () => {
  const unconditional = [...rulebook.rules.values()].flatMap(({ id, signals }) =>
    Object.entries(signals).flatMap(([name, { when, motif }]) => (when || motif ? [] : `${id}.${name}`)),
  );
  expect(unconditional.filter((id) => !SIGNALS_IN_CODE.includes(id))).toEqual([]);
});

test.each([
  ['malformed_call', 'past_limit'],
  ['reverse_shell', 'remote_shell'],
])('rule files that lack %s.%s do not load', (id, signal) => {
  const files = readRuleFolder(`${PACKAGE_ROOT}/rules`);
  delete files.flatMap(({ rules = [] }) => rules).find((rule) => rule.id === id).signals[signal];
  expect(() => compileRulebook(files)).toThrow(`no rule defines the signal ${id}.${signal}`);
});

test('evidence for an undefined signal is an error, and is not dropped', () => {
  const evidence = { rule: 'malformed_call', signal: 'unreadible', fill: {} };
  expect(() => conclude([evidence], { id: 'e', operand: '' }, { rulebook, paranoia: 2 })).toThrow('unreadible');
});

test('a rule may be left out, or replaced by one with fewer signals', () => {
  const signals = { past_limit: { severity: 7, says: 'Too large.' } };
  const own = ruleFileSchema.parse({
    rules: [{ id: 'malformed_call', title: 't', description: 'd', risk: 'r', signals }],
  });
  expect(rulesOn(rulebook)).toEqual(['malformed_call']);
  expect(rulesOn(loadRulebook({ added: [own] }))).toEqual([]);
  expect(rulesOn(loadRulebook({ without: ['malformed_call'] }))).toEqual([]);
});
