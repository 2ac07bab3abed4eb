import type { Effect } from '../../../../src-shared/effects.ts';
import type { RecentCall } from '../../advisors/recent-calls.ts';
import { hitsOf } from '../conditions.ts';
import type { MotifStep } from '../rulebook.ts';
import type { Detector, Evidence } from './detector.ts';

const pathsOf = (effects: Effect[]): string[] =>
  effects.flatMap(({ operands }) => operands.filter(({ role }) => role === 'path').map(({ value }) => value));

function meets({ facts: { effects = [], result_zone } }: RecentCall, { returns, when }: MotifStep): boolean {
  if (returns && returns !== result_zone) return false;
  return !when || effects.some((effect) => hitsOf(effect, when, effects).length > 0);
}

/** Whether `later` touches a file that `earlier` wrote or changed. */
function feeds(earlier: RecentCall, later: RecentCall): boolean {
  const made = pathsOf(earlier.facts.effects?.filter(({ kind }) => kind === 'write' || kind === 'change') ?? []);
  return pathsOf(later.facts.effects ?? []).some((path) => made.includes(path));
}

/** The earlier calls that take the steps in order. Each step takes the nearest call that fits. */
function chainTo(
  last: RecentCall,
  steps: MotifStep[],
  calls: RecentCall[],
  isLinked: boolean,
): RecentCall[] | undefined {
  const chain = [last];
  let end = calls.length;
  for (const step of steps.toReversed()) {
    const next = chain[0] ?? last;
    end = calls.slice(0, end).findLastIndex((call) => (!isLinked || feeds(call, next)) && meets(call, step));
    const found = calls[end];
    if (!found) return undefined;
    chain.unshift(found);
  }
  return chain;
}

/** Raises every signal that a rule file describes with `motif`. */
export const motifs: Detector = (subject, { recentCalls: { calls } }, { motifSignals }) => {
  const { effects } = subject.facts;
  if (!effects) return [];
  return motifSignals.flatMap(({ rule, name, motif: { after, when, linked, once } }): Evidence[] => {
    const [hit] = effects.flatMap((effect) => hitsOf(effect, when, effects));
    const chain = hit && chainTo(subject, after, calls, linked);
    if (!hit || !chain) return [];
    const callsSince = calls.slice(calls.findLastIndex((call) => call === chain.at(-2)) + 1);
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
