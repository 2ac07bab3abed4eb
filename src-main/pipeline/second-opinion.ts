import type { Allowance } from '../../src-shared/decisions.ts';
import type { Verdict } from '../../src-shared/observations.ts';
import type { Consultation, Opinion } from '../policy/judge.ts';
import type { Ruling } from '../policy/policy.ts';
import type { PipelineContext } from './context.ts';
import type { Case, Enforcer } from './enforcer.ts';
import { anchorNow, recordIntervention } from './recorder.ts';

function recordOpinion(
  context: PipelineContext,
  sessionId: string,
  eventId: string,
  opinion?: Opinion,
): string | undefined {
  const session = context.sessions.byId(sessionId)?.record;
  const { fits = null, reason = 'no usable answer' } = opinion ?? {};
  return session && recordIntervention(context.store.log, anchorNow(session, eventId), { type: 'judge', fits, reason });
}

/** For a call that does not wait. If the judge objects, that is a finding of its own. */
export async function audit(
  context: PipelineContext,
  sessionId: string,
  eventId: string,
  asked: Consultation,
): Promise<void> {
  const opinion = await asked.opinion;
  const recorded = recordOpinion(context, sessionId, eventId, opinion);
  const session = context.sessions.byId(sessionId)?.record;
  if (!session || !recorded || opinion?.fits !== false) return;
  const fill = { reason: opinion.reason };
  context.raise(session, recorded, { rule: 'structural_judge', signal: 'objects', fill, chain: [eventId] });
}

/** The call waits for the judge. With no usable answer, the ruling stands. */
export function afterOpinion(
  context: PipelineContext,
  enforcer: Enforcer,
  event: Case,
  ruling: Ruling<Allowance>,
  asked: Consultation,
): Verdict {
  const decided = asked.opinion.then((opinion): Verdict => {
    recordOpinion(context, event.anchor.session.session_id, event.anchor.eventId, opinion);
    const overruled = opinion?.fits ? (ruling.action === 'ask' ? 'alert' : ruling.action) : 'ask';
    return enforcer.carryOut(enforcer.later(event), { ...ruling, action: opinion ? overruled : ruling.action });
  });
  return enforcer.pending(event, async (signal) => {
    const verdict = await decided;
    return verdict.hold?.(signal) ?? verdict;
  });
}
