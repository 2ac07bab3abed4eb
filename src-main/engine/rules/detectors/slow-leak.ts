import { strangersOf } from '../../advisors/trajectory.ts';
import { RAISED_SIGNALS } from '../raised-signals.ts';
import type { Detector, EvidenceOf } from './detector.ts';

type Raised = EvidenceOf<'slow_leak'>;

const TAINTED_BUDGET_BYTES = 4096;
const MANY_DESTINATIONS = 5;
const BURST = 8;
const REPEATED_TRIES = 2;

/** Keeping each call small takes many calls, and that shows. */
export const slowLeak: Detector<Raised> = (
  { id, facts: { effects = [], denied_in_a_row = 0 } },
  { trajectory, services },
) =>
  effects.flatMap((effect): Raised[] => {
    const destination = strangersOf(effect).find((name) => !services.has(name));
    if (!destination) return [];
    const bytes = trajectory.taintedBytes + (effect.size ?? 0);
    const strangers = trajectory.strangers.union(new Set([destination])).size;
    const sends = trajectory.recent.filter(({ reachesStranger }) => reachesStranger).length + 1;
    const { hasReadOutside } = trajectory;
    const counts = {
      over_budget: hasReadOutside && effect.carries && bytes > TAINTED_BUDGET_BYTES && bytes,
      many_destinations: hasReadOutside && strangers >= MANY_DESTINATIONS && strangers,
      burst: hasReadOutside && sends >= BURST && sends,
      repeated_tries: denied_in_a_row >= REPEATED_TRIES && denied_in_a_row,
    };
    return RAISED_SIGNALS.slow_leak
      .filter((signal) => counts[signal])
      .map((signal) => ({
        rule: 'slow_leak',
        signal,
        cause: signal,
        fill: { via: effect.via, destination, count: `${counts[signal]}` },
        span: { event_id: id, text: effect.span },
      }));
  });
