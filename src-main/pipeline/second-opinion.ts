// The optional second model, the judge, is asked whether a call fits the user's task.
import type { Allowance } from '../../src-shared/decisions.ts';
import type { HeldVerdict, Verdict } from '../../src-shared/observations.ts';
import type { Consultation, Opinion } from '../policy/judge.ts';
import type { Ruling } from '../policy/policy.ts';
import type { PipelineContext } from './context.ts';
import type { FlaggedEvent, Enforcer } from './enforcer.ts';
import { refNow, recordIntervention } from './recorder.ts';

function recordOpinion(
  context: PipelineContext,
  sessionId: string,
  eventId: string,
  opinion?: Opinion,
): string | undefined {
  const session = context.sessions.byId(sessionId)?.record;
  const { fits = null, reason = 'no usable answer' } = opinion ?? {};
  return session && recordIntervention(context.store.log, refNow(session, eventId), { type: 'judge', fits, reason });
}

/** For a call that does not wait. If the judge objects, that is a finding of its own. */
export async function auditLater(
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
export function waitForOpinion(
  context: PipelineContext,
  enforcer: Enforcer,
  event: FlaggedEvent,
  ruling: Ruling<Allowance>,
  asked: Consultation,
): HeldVerdict {
  const decided = asked.opinion.then((opinion): Verdict => {
    recordOpinion(context, event.about.session.session_id, event.about.eventId, opinion);
    const overruled = opinion?.fits ? (ruling.action === 'ask' ? 'alert' : ruling.action) : 'ask';
    return enforcer.carryOut(enforcer.later(event), { ...ruling, action: opinion ? overruled : ruling.action });
  });
  return enforcer.held(event, async (signal) => {
    const verdict = await decided;
    return verdict.action === 'ask' ? verdict.wait(signal) : verdict;
  });
}
