import type { Verdict } from '../../src-shared/observations.ts';

const firstStop = (verdicts: Verdict[]): Verdict =>
  verdicts.reduce((chosen, next) => (chosen.action !== 'deny' && next.action === 'deny' ? next : chosen));

/** The verdict on something that runs whole or not at all. It is a promise only if a part of it is being held. */
export function lastWord(verdicts: Verdict[], signal: AbortSignal): Verdict | Promise<Verdict> {
  if (verdicts.every(({ hold }) => !hold)) return firstStop(verdicts);
  // Once one part is stopped, there is no point in asking a person about the others.
  const lost = new AbortController();
  if (verdicts.some(({ action, hold }) => action === 'deny' && !hold)) lost.abort();
  const waits = verdicts.map(async (verdict) => {
    const settled = (await verdict.hold?.(AbortSignal.any([signal, lost.signal]))) ?? verdict;
    if (settled.action === 'deny') lost.abort();
    return settled;
  });
  return Promise.all(waits).then(firstStop);
}
