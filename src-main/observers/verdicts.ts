import type { FinalVerdict, HeldVerdict, Verdict } from '../../src-shared/observations.ts';

/** Most verdicts are ready at once. A stream must tell them from the rest, since it sends keep-alives only for those. */
export type Soon<Value> = Value | Promise<Value>;

export const andThen = <Value, Next>(value: Soon<Value>, next: (value: Value) => Soon<Next>): Soon<Next> =>
  value instanceof Promise ? value.then(next) : next(value);

export const whenAll = (verdicts: Soon<Verdict>[]): Soon<Verdict[]> =>
  verdicts.some((verdict) => verdict instanceof Promise)
    ? Promise.all(verdicts.map((verdict) => Promise.resolve(verdict)))
    : (verdicts as Verdict[]);

export const isHeld = (verdict: Verdict): verdict is HeldVerdict => verdict.action === 'ask';

/** For an observer that cannot wait for a person. */
export const withoutWaiting = (verdict: Verdict): FinalVerdict => (isHeld(verdict) ? verdict.withoutWaiting : verdict);

const firstStop = (verdicts: FinalVerdict[]): FinalVerdict =>
  verdicts.reduce((chosen, next) => (chosen.action !== 'deny' && next.action === 'deny' ? next : chosen));

/** The verdict on several calls that run together or not at all. It is a promise only if one of them is held. */
export function verdictOnAll(verdicts: Verdict[], signal: AbortSignal): FinalVerdict | Promise<FinalVerdict> {
  if (!verdicts.some(isHeld)) return firstStop(verdicts.map(withoutWaiting));
  // Once one call is stopped, there is no point in asking a person about the others.
  const oneIsStopped = new AbortController();
  if (verdicts.some(({ action }) => action === 'deny')) oneIsStopped.abort();
  const waits = verdicts.map(async (verdict) => {
    const final = isHeld(verdict) ? await verdict.wait(AbortSignal.any([signal, oneIsStopped.signal])) : verdict;
    if (final.action === 'deny') oneIsStopped.abort();
    return final;
  });
  return Promise.all(waits).then(firstStop);
}
