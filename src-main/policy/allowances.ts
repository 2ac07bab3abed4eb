import type { Allowance, Covered } from '../../src-shared/decisions.ts';
import type { Signal } from '../../src-shared/findings.ts';

/** Whether an allowance holds in this session at this time. */
export function holdsIn(
  allowance: Pick<Allowance, 'scope' | 'session_id' | 'project' | 'expires_at'>,
  session: { session_id: string; cwd: string | null },
  now: string,
): boolean {
  if (allowance.expires_at !== null && allowance.expires_at <= now) return false;
  if (allowance.scope === 'user') return true;
  return allowance.scope === 'project'
    ? allowance.project === session.cwd
    : allowance.session_id === session.session_id;
}

export const covers = (allowance: Covered & { also: Covered[] }, signal: Signal): boolean =>
  !signal.inexcusable &&
  [allowance, ...allowance.also].some(
    ({ rule_id, operand }) => rule_id === signal.rule_id && operand === signal.operand,
  );

/** What an allowance for a finding has to cover, the strongest objection first. */
export const objectionsOf = (signals: readonly Signal[]): Covered[] => [
  ...new Map(signals.map(({ rule_id, operand }) => [`${rule_id} ${operand}`, { rule_id, operand }])).values(),
];
