// Some clients type into a running program without firing a hook. Only the proxy sees that in time.
import { anyHas } from '../../src-shared/observers.ts';
import { agentWithId } from '../agents/registry.ts';
import type { Circumstances, Subject } from '../engine/index.ts';
import type { SessionRecord } from '../store/rows.ts';
import type { Submission } from './submission.ts';

export const isUnhookedTyping = ({ agent }: SessionRecord, { body }: Subject): boolean =>
  body.kind === 'tool_call' && body.tool === agentWithId(agent)?.unhookedTypingTool;

/** Whether a command was typed before Ember saw it. A poll, or a "y" to a question, is none. */
export const wasTypedUnseen = ({ session, sighting }: Submission, subject: Subject): boolean =>
  sighting.stage !== 'pending' &&
  isUnhookedTyping(session.record, subject) &&
  (subject.facts.effects ?? subject.facts.unreadable) !== undefined;

/**
 * Set for a call that starts a program to type into, where no gate will see what is typed. The transcript may report the
 * call before its hook does, so this goes by the session's observers.
 */
export function unseenInputOf({ session, sighting }: Submission, { facts }: Subject): Circumstances['unseen_input'] {
  const { agent, coverage, stops } = session.record;
  if (!facts.effects?.some(({ traits }) => traits.includes('interactive'))) return undefined;
  const observers = [sighting.observer, ...coverage.observers];
  const hasOnlyHooks = anyHas('canStop', observers) && !anyHas('seesModelTraffic', observers);
  return hasOnlyHooks && agentWithId(agent)?.unhookedTypingTool ? { earlier_stops: stops } : undefined;
}
