import type { Signal } from '../../src-shared/findings.ts';
import type { KnownEvent } from '../store/event-log.ts';
import type { Arrival } from './arrival.ts';
import { partsOf } from './call-print.ts';
import type { PipelineContext } from './context.ts';
import { dryRun } from './dry-run.ts';
import type { Enforcer } from './enforcer.ts';
import { confirms } from './imports.ts';
import { type Join, join } from './join.ts';

/** Looks in the log for the event that an arrival is another report of. */
export function findKnown(arrival: Arrival, context: PipelineContext, enforcer: Enforcer): Join {
  const { session, observation, sighting, inputPrint } = arrival;
  const { log, queries } = context.store;
  const mayJoin = ({ event_id }: KnownEvent): boolean => {
    const imported = sighting.stage !== 'imported' && session.hearsay.has(event_id) && queries.subject(event_id);
    return !imported || confirms(observation, imported);
  };
  const withKey = (sessionId: string): KnownEvent[] =>
    log.withKey(sessionId, observation.key, sighting).filter(mayJoin);
  const isOpen = ({ call_id }: KnownEvent): boolean => call_id === null || session.state.isOpen(call_id);
  const candidates = {
    own: withKey(session.record.session_id),
    inherited: session.ancestors.flatMap(withKey),
    isOpen,
  };
  const joined = join(candidates, sighting, inputPrint);
  return joined.as !== 'new' && outgrows(arrival, joined.event, context, enforcer) ? { as: 'new' } : joined;
}

/** Whether the same words, run here and now, call for a stop on grounds that their stored verdict lacks. */
function outgrows(arrival: Arrival, known: KnownEvent, context: PipelineContext, enforcer: Enforcer): boolean {
  const { session, observation, sighting, inputPrint } = arrival;
  if (sighting.stage !== 'pending' || observation.body.kind !== 'tool_call') return false;
  if (observation.judged)
    return observation.judged.action === 'deny' && !context.store.queries.leadFinding(known.event_id);
  const { directory } = partsOf(inputPrint);
  const wasGated = known.sightings.some(({ stage }) => stage === 'pending');
  const isElsewhere = Boolean(directory) && directory !== partsOf(known.input_print).directory;
  const isHaltedSince = !wasGated && session.record.standing.state !== 'active';
  if (!isElsewhere && !isHaltedSince && !session.hearsay.has(known.event_id)) return false;
  const { signals, action } = dryRun(observation.body, arrival, context, enforcer);
  const stored = context.store.queries.leadFinding(known.event_id)?.signals ?? [];
  const isStored = ({ rule_id, operand, weight }: Signal): boolean =>
    stored.some((each) => each.rule_id === rule_id && each.operand === operand && each.weight >= weight);
  return (action === 'ask' || action === 'deny') && !signals.every(isStored);
}
