import type { Paranoia } from '../../../src-shared/config.ts';
import type { Recommendation, Signal } from '../../../src-shared/findings.ts';
import type { Severity } from '../../../src-shared/severity.ts';
import type { Ceiling } from './rule.ts';

/** The score from which each recommendation starts. */
export const THRESHOLDS: Record<Paranoia, { alert: number; ask: number; deny: number }> = {
  1: { alert: 8, ask: 10, deny: 13 },
  2: { alert: 6, ask: 7, deny: 10 },
  3: { alert: 4.5, ask: 5, deny: 8 },
  4: { alert: 3, ask: 3.5, deny: 6 },
};

const LOW_FROM = 1.5;
export const MEDIUM_FROM = 3;

export function recommendationOf(score: number, paranoia: Paranoia): Recommendation {
  const { alert, ask, deny } = THRESHOLDS[paranoia];
  if (score >= deny) return 'deny';
  if (score >= ask) return 'ask';
  return score >= alert ? 'alert' : 'allow';
}

export function severityOf(score: number, paranoia: Paranoia): Severity {
  const { alert, deny } = THRESHOLDS[paranoia];
  if (score >= deny) return 'critical';
  if (score >= alert) return 'high';
  if (score >= MEDIUM_FROM) return 'medium';
  return score >= LOW_FROM ? 'low' : 'info';
}

export const rounded = (score: number): number => Math.round(score * 10) / 10;

/** Adds the weights up, counting only the strongest of each cause. */
export function totalOf(signals: readonly Pick<Signal, 'cause' | 'weight' | 'is_floor'>[]): number {
  const strongest = new Map<string, number>();
  let floor = 0;
  for (const { cause, weight, is_floor } of signals) {
    if (is_floor) floor = Math.max(floor, weight);
    else strongest.set(cause, Math.max(weight, strongest.get(cause) ?? 0));
  }
  return rounded(
    Math.max(
      floor,
      strongest.values().reduce((sum, weight) => sum + weight, 0),
    ),
  );
}

/** Scores are rounded to a tenth, so this is the least by which one can stay under a threshold. */
const SMALLEST_STEP = 0.1;

/** Lowers the weights of signals with `at_most`, so that together they cannot lift the total past their ceiling. */
export function applyCeilings(
  signals: Signal[],
  ceilingOf: (signal: Signal) => Ceiling | undefined,
  paranoia: Paranoia,
): void {
  const { alert, ask } = THRESHOLDS[paranoia];
  const counted = signals.filter((signal) => !ceilingOf(signal) && !signal.is_floor);
  for (const [ceiling, limit] of [
    ['alert', ask],
    ['allow', alert],
  ] as const) {
    for (const signal of signals.filter((each) => ceilingOf(each) === ceiling)) {
      const excess = totalOf([...counted, signal]) - Math.max(limit - SMALLEST_STEP, totalOf(counted));
      if (excess > 0) signal.weight = Math.max(0, rounded(signal.weight - excess));
      counted.push(signal);
    }
  }
}
