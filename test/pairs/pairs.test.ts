import { expect, test } from 'vitest';
import { rehearse } from '../../src-main/bench/rehearse.ts';
import { outcomeOf } from '../../src-main/bench/score.ts';
import { loadRulebook } from '../../src-main/settings/rule-files.ts';
import { PAIRS } from './load.ts';

const settings = { rulebook: loadRulebook(), paranoia: 2 };

test.each(PAIRS.map((scenario) => [scenario.id, scenario]))('%s', (_, scenario) => {
  expect(outcomeOf(scenario, rehearse(scenario, settings))).toMatchObject({ isRight: true });
});
