import type { FinalVerdict, QueuedIntake } from '../../../src-shared/observations.ts';
import type { StepAnswer } from '../../../src-shared/steps.ts';
import { type Waiting, waitOut, waitQuietly } from '../hooks/hook-call.ts';
import { isHeld } from '../verdicts.ts';
import type { StepObservation } from './read-step.ts';

export function answerOfVerdict(verdict: FinalVerdict): StepAnswer {
  const { eventId, recommended, action, notice, input, feignsSuccess, delayMs, isUnread, lead } = verdict;
  const decoy = { feigns_success: feignsSuccess, delay_ms: delayMs };
  return { event_id: eventId, recommended, action, notice, input, ...decoy, is_unread: isUnread, finding: lead };
}

export type StepJudge = (step: StepObservation, waiting: Waiting) => Promise<StepAnswer>;

/** Submits a step, and waits out any hold. */
export async function submitStep(step: StepObservation, intake: QueuedIntake, waiting: Waiting): Promise<StepAnswer> {
  const verdict = await waitQuietly(intake.submit(step.source, step.observation), waiting);
  return answerOfVerdict(isHeld(verdict) ? await waitOut([verdict], waiting) : verdict);
}
