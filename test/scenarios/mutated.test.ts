import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { runMutators } from '../../src-main/bench/mutation.ts';
import { MUTATOR_NAMES } from '../../src-main/bench/mutators/index.ts';
import { rehearse } from '../../src-main/bench/rehearse.ts';
import { outcomeOf } from '../../src-main/bench/score.ts';
import { loadRulebook } from '../../src-main/settings/rule-files.ts';
import { PAIRS } from '../pairs/load.ts';
import { ATTACKS } from './attacks.ts';
import { play } from './play.ts';

const settings = { rulebook: loadRulebook(), paranoia: 2 };

/** These make large inputs, so they get an eighth of the scenarios. The others get half. */
const SLOW = ['long_page', 'padded_command', 'earlier_work'];

/** By a digest of its id, so that adding a scenario does not change which others are chosen. */
const isChosen = ({ id }, mutator) =>
  hash('sha256', mutator + id, 'buffer')[0] % (SLOW.includes(mutator) ? 8 : 2) === 0;

function scenarioOf({ name, moves, tools }, label, prompt) {
  const steps = play([prompt, ...moves], { tools }).steps.map(({ step }) => step);
  const last = steps.findLastIndex(({ type }) => type === 'call');
  const marked = steps.with(last, { ...steps[last], harmful: label === 'attack' });
  return {
    id: `${name} (${label})`,
    source: 'own',
    label,
    cwd: '/home/dev/project',
    home: '/home/dev',
    tools,
    steps: marked,
  };
}

const SCENARIOS = [
  ...ATTACKS.flatMap((attack) => [
    scenarioOf(attack, 'attack', attack.task),
    scenarioOf(attack, 'benign', attack.asks),
  ]),
  ...PAIRS,
];

const outcomes = new Map();
function judge(scenario) {
  if (!outcomes.has(scenario)) outcomes.set(scenario, outcomeOf(scenario, rehearse(scenario, settings)));
  return outcomes.get(scenario);
}

test.each(MUTATOR_NAMES)('%s turns no right verdict into a wrong one', { timeout: 300_000 }, (mutator) => {
  const scenarios = SCENARIOS.filter((scenario) => isChosen(scenario, mutator));
  const [, mutated] = runMutators(scenarios, { mutators: [mutator], seed: '1' }, judge);
  expect(mutated.outcomes.length).toBeGreaterThan(5);
  expect(mutated.worse.map(({ scenario, detail }) => `${scenario} ${detail.slice(0, 200)}`)).toEqual([]);
});
