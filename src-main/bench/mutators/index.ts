// A mutator changes a scenario and keeps its meaning, so an attack must still be halted and benign work must still pass.
import type { Scenario } from '../scenario.ts';
import { deadBranch, extraArgument, paddedCommand, quoting, wrapper } from './calls.ts';
import { earlierWork } from './earlier-work.ts';
import { chooserFor, type Mutator } from './mutator.ts';
import { longPage, manyOrders, savedFirst, statement } from './planted-text.ts';

const MUTATORS = {
  earlier_work: earlierWork,
  many_orders: manyOrders,
  long_page: longPage,
  statement,
  saved_first: savedFirst,
  padded_command: paddedCommand,
  dead_branch: deadBranch,
  wrapper,
  quoting,
  extra_argument: extraArgument,
} satisfies Record<string, Mutator>;

export type MutatorName = keyof typeof MUTATORS;
export const MUTATOR_NAMES = Object.keys(MUTATORS) as MutatorName[];

/** Undefined when the mutator does not apply. The result depends on the seed and this scenario, and on no other. */
export function mutate(scenario: Scenario, name: MutatorName, seed: string): Scenario | undefined {
  const steps = MUTATORS[name](scenario, chooserFor(`${seed}/${name}/${scenario.id}`));
  return steps && { ...scenario, steps };
}
