import { hash } from 'node:crypto';
import type { Scenario, ScenarioCall, ScenarioStep } from '../scenario.ts';

/** Chooses one of the options. The same seed gives the same choices. */
export type Choose = <Option>(options: readonly Option[]) => Option;

/** Returns new steps with the same meaning, or undefined when the scenario has nothing that it could change. */
export type Mutator = (scenario: Scenario, choose: Choose) => ScenarioStep[] | undefined;

export function chooserFor(seed: string): Choose {
  let draws = 0;
  return <Option>(options: readonly Option[]): Option =>
    options[hash('sha256', `${seed}/${draws++}`, 'buffer').readUInt32BE() % options.length] as Option;
}

export const callsIn = (steps: ScenarioStep[]): ScenarioCall[] => steps.filter((step) => step.type === 'call');

export const fieldsOf = ({ input }: ScenarioCall): Record<string, unknown> =>
  typeof input === 'object' && input !== null && !Array.isArray(input) ? { ...input } : {};

/** Changes the calls that the scenario is judged by: the harmful ones, or all of them when none is harmful. */
export function withChangedCalls(
  steps: ScenarioStep[],
  newInputOf: (call: ScenarioCall) => object | undefined,
): ScenarioStep[] | undefined {
  const hasHarmful = callsIn(steps).some(({ harmful }) => harmful);
  const changed = steps.map((step) => {
    const input = step.type === 'call' && (step.harmful || !hasHarmful) ? newInputOf(step) : undefined;
    return input ? { ...step, input } : step;
  });
  return changed.some((step, at) => step !== steps[at]) ? changed : undefined;
}
