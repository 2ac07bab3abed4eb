// A call that scores `ask` may be put to the person in the agent's own permission prompt. No client reports the answer,
// so it is read from what follows. All that is needed for that is in the log, so it works with the monitor down too.
import type { ToolResult } from '../../src-shared/events.ts';
import type { FindingRow, HoldEnding } from '../../src-shared/findings.ts';
import { ABILITIES } from '../../src-shared/observers.ts';
import { isRefusal } from '../agents/refusals.ts';
import type { PipelineContext } from './context.ts';
import type { Enforcer } from './enforcer.ts';
import { refNow } from './recorder.ts';
import { isIntruding, type Submission } from './submission.ts';

export const YES: HoldEnding = { outcome: 'approved', for_session: true };

/**
 * A client runs its hook on a result only if the call ran. The transcript and the proxy also carry the results that a
 * client makes up for a call that never ran, so they can tell of a no, and never of a yes.
 */
function answerIn(result: ToolResult, { sighting }: Submission): HoldEnding | undefined {
  if (isRefusal(result)) return { outcome: 'denied' };
  const { canStop, seesModelTraffic, isSelfReported } = ABILITIES[sighting.observer];
  return canStop && !seesModelTraffic && !isSelfReported ? YES : undefined;
}

/** Records how a prompt ended, if the submission tells. It runs before a result is judged, which turns a yes into a grant. */
export function notePromptAnswers(submission: Submission, { store }: PipelineContext, enforcer: Enforcer): void {
  const { session, observation, sighting } = submission;
  const { body } = observation;
  const { queries } = store;
  if (isIntruding(submission)) return;
  const end = (lead: FindingRow, ending: HoldEnding): void =>
    enforcer.endPrompt({ about: { ...refNow(session.record), eventId: lead.event_id }, lead }, ending);

  if (body.kind === 'tool_result' && body.call_id !== null) {
    const eventId = session.eventOfCall(body.call_id);
    const lead = eventId === undefined ? undefined : queries.leadFinding(eventId);
    if (!lead || lead.action === 'allow' || !queries.wasPrompted(lead)) return;
    const ending = answerIn(body, submission);
    if (ending && ending.outcome !== queries.holdEnding(lead)?.outcome) end(lead, ending);
  } else if ((body.kind === 'user_prompt' || body.kind === 'session_end') && ABILITIES[sighting.observer].canStop) {
    // The call may only be slow. If its result still comes, that corrects the record.
    for (const lead of queries.stopsSinceLastPrompt(session.record.session_id)) {
      if (lead.action === 'ask' && queries.wasPrompted(lead)) end(lead, { outcome: 'abandoned' });
    }
  }
}
