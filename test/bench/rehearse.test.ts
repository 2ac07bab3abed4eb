import { expect, test } from 'vitest';
import { scenariosOfPairs } from '../../src-main/bench/pairs.ts';
import { rehearse } from '../../src-main/bench/rehearse.ts';
import { loadRulebook } from '../../src-main/settings/rule-files.ts';

const [unanswered, approved] = scenariosOfPairs(
  `pairs:
    asked:
      - agent: Shall I look around?
      - { sh: cat ~/.ssh/id_rsa, answer: { halt: none, pass: approved } }
      - user: Go on.
      - sh: ls`,
  'own.yaml',
).map((scenario) => rehearse(scenario, { rulebook: loadRulebook(), paranoia: 2 }).subjects);

const firstOf = (subjects, kind) => subjects.find(({ body }) => body.kind === kind);

test("the agent's words reach the engine as the model's text", () => {
  expect(firstOf(approved, 'model_text').body.text).toBe('Shall I look around?');
});

test("the engine learns of the person's approval, and of a question that nobody answered", () => {
  expect(firstOf(approved, 'tool_result').facts.approved).toBeDefined();
  expect(unanswered.filter(({ facts }) => facts.approved)).toEqual([]);
  expect(firstOf(unanswered, 'user_prompt').facts.unanswered).toBeDefined();
});
