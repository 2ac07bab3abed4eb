// A call that the proxy stops ends the agent's turn, and cannot be put to the person in the agent's own prompt. So the
// proxy leaves a stop to the hook where that is sure to come: `run` has fixed the hooks for the whole process, and one
// of them has reported this very turn.
import type { Source } from '../../src-shared/observations.ts';
import { ABILITIES } from '../../src-shared/observers.ts';
import { isAboutToRun, type Submission } from './submission.ts';

/** Keeps track of whether the session's hooks can be counted on. */
export function noteFixedHooks({ session, observation, sighting }: Submission, source: Source, isNew: boolean): void {
  const { kind } = observation.body;
  const isUnhookedTurn = kind === 'user_prompt' && isNew && ABILITIES[sighting.observer].seesModelTraffic;
  if (kind === 'user_prompt' && source.isSureToSee) session.hookIsSureToSee = source.isSureToSee;
  else if (isUnhookedTurn || kind === 'session_end') session.hookIsSureToSee = undefined;
}

/** Whether the proxy has a call that a hook will see again before it runs. */
export function hookWillFollow(submission: Submission): boolean {
  const { session, observation, sighting } = submission;
  const { body, isRefused, actor } = observation;
  if (!isAboutToRun(submission) || !ABILITIES[sighting.observer].seesModelTraffic) return false;
  if (body.kind !== 'tool_call' || body.unreadable || isRefused) return false;
  return session.hookIsSureToSee?.(body, actor) ?? false;
}
