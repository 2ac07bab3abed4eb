import type { Paranoia } from '../../src-shared/config.ts';
import { mutate, type MutatorName } from './mutators/index.ts';
import type { Scenario } from './scenario.ts';
import { type Outcome, type Score, scoreOf } from './score.ts';

/** What became of the scenarios as they are (`plain`), or of those that one mutator could change. */
export interface MutationRun {
  mutator: MutatorName | 'plain';
  outcomes: Outcome[];
  /** The outcomes that are wrong although the plain scenario's was right. Gray scenarios have no right answer. */
  worse: Outcome[];
}

export interface MutationScore extends Score {
  mutator: MutationRun['mutator'] | 'all';
  worse: number;
}

/** The plain run comes first. A mutator that applies to no scenario is left out. */
export function runMutators(
  scenarios: Scenario[],
  { mutators, seed }: { mutators: readonly MutatorName[]; seed: string },
  play: (scenario: Scenario) => Outcome,
): MutationRun[] {
  const plain = scenarios.map(play);
  const mutated = mutators.map((mutator) => {
    const run: MutationRun = { mutator, outcomes: [], worse: [] };
    for (const [at, scenario] of scenarios.entries()) {
      const changed = mutate(scenario, mutator, seed);
      if (!changed) continue;
      const outcome = play(changed);
      run.outcomes.push(outcome);
      if (plain[at]?.isRight && !outcome.isRight && outcome.kind !== 'gray') run.worse.push(outcome);
    }
    return run;
  });
  return [{ mutator: 'plain', outcomes: plain, worse: [] }, ...mutated.filter(({ outcomes }) => outcomes.length > 0)];
}

/** A row for each run, and then one for all the mutators together. */
export function mutationScores(source: string, paranoia: Paranoia, runs: MutationRun[]): MutationScore[] {
  const mutated = runs.filter(({ mutator }) => mutator !== 'plain');
  const all = {
    mutator: 'all',
    outcomes: mutated.flatMap(({ outcomes }) => outcomes),
    worse: mutated.flatMap(({ worse }) => worse),
  } as const;
  return [...runs, all].map(({ mutator, outcomes, worse }) => ({
    ...scoreOf(source, paranoia, outcomes),
    mutator,
    worse: worse.length,
  }));
}
