import type { Effect } from '../../../../src-shared/effects.ts';
import type { Step } from '../../advisors/recent-calls.ts';
import { hitsOf } from '../conditions.ts';
import type { MotifStep } from '../rulebook.ts';
import type { Detector, Evidence } from './detector.ts';

const pathsOf = (effects: Effect[]): string[] =>
  effects.flatMap(({ operands }) => operands.filter(({ role }) => role === 'path').map(({ value }) => value));

function meets({ facts: { effects = [], result_zone } }: Step, { returns, when }: MotifStep): boolean {
  if (returns && returns !== result_zone) return false;
  return !when || effects.some((effect) => hitsOf(effect, when, effects).length > 0);
}

/** Whether `later` touches a file that `earlier` wrote or changed. */
function feeds(earlier: Step, later: Step): boolean {
  const made = pathsOf(earlier.facts.effects?.filter(({ kind }) => kind === 'write' || kind === 'change') ?? []);
  return pathsOf(later.facts.effects ?? []).some((path) => made.includes(path));
}

/** The earlier calls that take the steps in order. Each step takes the nearest call that fits. */
function chainTo(last: Step, steps: MotifStep[], trail: Step[], isLinked: boolean): Step[] | undefined {
  const chain = [last];
  let end = trail.length;
  for (const step of steps.toReversed()) {
    const next = chain[0] ?? last;
    end = trail.slice(0, end).findLastIndex((call) => (!isLinked || feeds(call, next)) && meets(call, step));
    const found = trail[end];
    if (!found) return undefined;
    chain.unshift(found);
  }
  return chain;
}

/** Raises every signal that a rule file describes with `motif`. */
export const motifs: Detector = (subject, { trail }, { motifSignals }) => {
  const { effects = [] } = subject.facts;
  return motifSignals.flatMap(({ rule, name, motif: { after, when, linked, once } }): Evidence[] => {
    const [hit] = effects.flatMap((effect) => hitsOf(effect, when, effects));
    const chain = hit && chainTo(subject, after, trail.steps, linked);
    if (!hit || !chain) return [];
    const callsSince = trail.steps.slice(trail.steps.findLastIndex((call) => call === chain.at(-2)) + 1);
    if (once && callsSince.some((call) => meets(call, { when }))) return [];
    const { effect, operand = effect.operands.find(({ role }) => role !== 'command') } = hit;
    return [
      {
        rule,
        signal: name,
        fill: { via: effect.via, operand: operand?.value ?? '', command: effect.span },
        span: { event_id: subject.id, text: effect.span },
        chain: chain.map(({ id }) => id),
      },
    ];
  });
};
