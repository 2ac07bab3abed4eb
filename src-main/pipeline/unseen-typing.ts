// Some clients type into a running program without firing a hook. Only the proxy sees that in time.
import { anyHas } from '../../src-shared/observers.ts';
import { agentWithId } from '../agents/registry.ts';
import type { Circumstances, Subject } from '../engine/index.ts';
import type { SessionRecord } from '../store/rows.ts';
import { isAboutToRun, type Submission } from './submission.ts';

export const isUnhookedTyping = ({ agent }: SessionRecord, { body }: Subject): boolean =>
  body.kind === 'tool_call' && body.tool === agentWithId(agent)?.unhookedTypingTool;

/** Whether a command was typed before Ember saw it. A poll, or a "y" to a question, is none. */
export const wasTypedUnseen = ({ session, sighting }: Submission, subject: Subject): boolean =>
  sighting.stage !== 'pending' &&
  isUnhookedTyping(session.record, subject) &&
  (subject.facts.effects ?? subject.facts.unreadable) !== undefined;

/** Set for a call that starts a program to type into, where no gate will see what is typed. */
export function unseenInputOf(submission: Submission, { facts }: Subject): Circumstances['unseen_input'] {
  const { session, sighting } = submission;
  const { agent, coverage, stops } = session.record;
  const isStarted = isAboutToRun(submission) && facts.effects?.some(({ traits }) => traits.includes('interactive'));
  if (!isStarted || !agentWithId(agent)?.unhookedTypingTool) return undefined;
  return anyHas('seesModelTraffic', [sighting.observer, ...coverage.observers]) ? undefined : { earlier_stops: stops };
}
