// The proxy, a hook and the transcript may all report the same thing, and each may report it more than once. This file
// decides whether a submission is an event that the log already has.
import type { Signal } from '../../src-shared/findings.ts';
import type { Observation } from '../../src-shared/observations.ts';
import { ABILITIES, anyHas } from '../../src-shared/observers.ts';
import { identityOf } from '../agents/call-identity.ts';
import { callKey } from '../agents/keys.ts';
import type { Fingerprinter } from '../engine/index.ts';
import type { KnownEvent, Sighting } from '../store/event-log.ts';
import type { PipelineContext } from './context.ts';
import type { Enforcer } from './enforcer.ts';
import { confirms } from './imports.ts';
import { dryRun } from './new-event.ts';
import { newEventId } from './recorder.ts';
import { isAboutToRun, isIntruding, type Submission } from './submission.ts';

export type Match =
  /** This observer has reported this very occurrence before. */
  | { as: 'repeat'; event: KnownEvent }
  /** Another observer reported it first. */
  | { as: 'witness'; event: KnownEvent }
  /** A fork's copy of an event, which stays with the session that it was forked from. */
  | { as: 'inherited'; event: KnownEvent }
  | { as: 'new' };

/** Arguments may be nested too deeply to write out. Such a call is still judged, and matches no other. */
function printable(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return newEventId();
  }
}

/**
 * A call's print tells whether a later report is of the same call, and keeps none of its text. It has the form
 * `code:ACT:DIRECTORY` or `tool:ACT:DIRECTORY`, with keyed digests. An older log may hold prints that are one digest.
 */
export function inputPrintOf(
  { body, key, cwd, judged }: Observation,
  workspace: string | null,
  fingerprinter: Fingerprinter,
): string | undefined {
  if (judged) return judged.inputPrint;
  if (body.kind !== 'tool_call') return undefined;
  // The clients that give a call no shared id also report the session's folder in place of the call's.
  const { isCode, act, directory } = identityOf(body, key === callKey(body.call_id) ? (cwd ?? workspace ?? '') : '');
  const where = directory && fingerprinter.digest(directory);
  return [isCode ? 'code' : 'tool', fingerprinter.digest(printable(act)), where].join(':');
}

function partsOf(print: string | null | undefined): { isCode: boolean; act?: string; directory?: string } {
  const [kind, act, directory] = print?.split(':') ?? [];
  return { isCode: kind === 'code', act, directory };
}

/**
 * Whether two reports with one key are of the same call. A call that is about to run must match exactly, or it could
 * borrow a harmless call's verdict. A call that has already run is only being put on record. There the match is looser,
 * because clients tidy the model's arguments, and that must not turn one call into two.
 */
function isSameCall(event: KnownEvent, { observer, stage }: Sighting, inputPrint: string): boolean {
  const [known, reported] = [partsOf(event.input_print), partsOf(inputPrint)];
  if (known.act === reported.act) return true;
  if (stage === 'pending') return false;
  const earlier = event.sightings.map((each) => each.observer);
  if (known.act === undefined || ABILITIES[observer].seesModelTraffic || anyHas('seesModelTraffic', earlier))
    return true;
  return !known.isCode && !reported.isCode && !anyHas('isSelfReported', earlier);
}

/** Chooses among the events with the submission's key: the session's own, and those of the sessions it was forked from. */
function matchAmong(own: KnownEvent[], inherited: KnownEvent[], submission: Submission): Match {
  const { session, inputPrint } = submission;
  const { observer, stage, sighting } = submission.sighting;
  const isSameSighting = (event: KnownEvent): boolean =>
    event.sightings.some((each) => each.observer === observer && each.sighting === sighting);
  const isUnseen = (event: KnownEvent): boolean => event.sightings.every((each) => each.observer !== observer);
  const hasNoResult = ({ call_id }: KnownEvent): boolean => call_id === null || session.state.isOpen(call_id);
  const candidates = own.filter(
    (event) => inputPrint === undefined || isSameCall(event, submission.sighting, inputPrint),
  );
  const isJustReported = (event: KnownEvent): boolean =>
    submission.observation.mayBeRepeat === true && (event.kind !== 'tool_call' || hasNoResult(event));
  const repeat = candidates.findLast(isSameSighting) ?? candidates.findLast(isJustReported);
  if (repeat) return { as: 'repeat', event: repeat };

  const isWaiting = stage === 'pending' && inputPrint !== undefined;
  const copied = isWaiting || own.some(isSameSighting) ? undefined : inherited.find(isSameSighting);
  if (copied) return { as: 'inherited', event: copied };
  // A call that is about to run is not an earlier one that has run, however alike they are.
  const unseen = candidates.filter((event) => isUnseen(event) && (!isWaiting || hasNoResult(event)));
  // What the proxy stopped never reached the client, so a later copy that passed is the likelier match.
  const witnessed = unseen.find(({ stopped }) => !stopped) ?? unseen[0];
  if (witnessed) return { as: 'witness', event: witnessed };
  // The parent session may have been seen by another observer only.
  const inParent = stage === 'pending' ? undefined : inherited.find(isUnseen);
  return inParent ? { as: 'inherited', event: inParent } : { as: 'new' };
}

/**
 * Whether a call that matches a logged one must be judged afresh. The same words can be more dangerous than they were:
 * they may now run in another folder, the session may have been paused since, or the stored verdict may come from an
 * import. The call counts as new if it would now be stopped for a reason that the stored finding lacks.
 */
function needsNewVerdict(
  submission: Submission,
  known: KnownEvent,
  context: PipelineContext,
  enforcer: Enforcer,
): boolean {
  const { session, observation, inputPrint } = submission;
  const { queries } = context.store;
  if (observation.body.kind !== 'tool_call' || !isAboutToRun(submission)) return false;
  const { judged } = observation;
  if (judged)
    return judged.action === 'deny' && judged.eventId !== known.event_id && !queries.leadFinding(known.event_id);
  const { directory } = partsOf(inputPrint);
  const wasGated = known.sightings.some(({ stage }) => stage === 'pending');
  const isElsewhere = Boolean(directory) && directory !== partsOf(known.input_print).directory;
  const isHaltedSince = !wasGated && session.record.supervision.state !== 'active';
  if (!isElsewhere && !isHaltedSince && !session.unconfirmed.has(known.event_id)) return false;
  const { signals, action } = dryRun(observation.body, submission, context, enforcer);
  const stored = queries.leadFinding(known.event_id)?.signals ?? [];
  const isStored = ({ rule_id, operand, weight }: Signal): boolean =>
    stored.some((each) => each.rule_id === rule_id && each.operand === operand && each.weight >= weight);
  return (action === 'ask' || action === 'deny') && !signals.every(isStored);
}

export function findMatch(submission: Submission, context: PipelineContext, enforcer: Enforcer): Match {
  const { session, observation, sighting } = submission;
  const { log, queries } = context.store;
  const mayMatch = ({ event_id }: KnownEvent): boolean => {
    const imported = sighting.stage !== 'imported' && session.unconfirmed.has(event_id) && queries.subject(event_id);
    return !imported || confirms(observation, imported);
  };
  const withKey = (sessionId: string): KnownEvent[] =>
    log.withKey(sessionId, observation.key, observation.mayBeRepeat ? {} : sighting).filter(mayMatch);
  const match = matchAmong(withKey(session.record.session_id), session.ancestors.flatMap(withKey), submission);
  return match.as !== 'new' && needsNewVerdict(submission, match.event, context, enforcer) ? { as: 'new' } : match;
}

/** Observers may know one call by different ids. This notes the id in the log, so that the result finds its call. */
export function noteCallId(submission: Submission, match: Match): void {
  const { session, observation } = submission;
  if (observation.body.kind !== 'tool_call') return;
  const { call_id } = observation.body;
  // An import must not be able to hand a running call's result to another call.
  if (isIntruding(submission) && session.knowsCall(call_id)) return;
  session.aliasCall(call_id, (match.as !== 'new' && match.event.call_id) || call_id);
}

/** For a last message that a hook has looked up: whether an observer has already reported how the turn ended. */
export function isLastMessageLogged({ session, observation }: Submission, { store }: PipelineContext): boolean {
  const { record, endsWithMessage, lastMessageId } = session;
  if (lastMessageId === undefined) return false;
  return endsWithMessage || store.log.latestWithKey(record.session_id, observation.key) === lastMessageId;
}
