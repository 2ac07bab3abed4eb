// Takes what a worker has judged into the log and into the sessions in memory.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Parcel, unpack } from '../store/parcels.ts';
import type { PipelineContext } from './context.ts';
import type { Pipeline, StreamedCall } from './pipeline.ts';

/** What a worker made of some events. */
export interface Judged {
  parcels: Uint8Array[];
  /** The events that raised an alert. */
  alerts: string[];
  calls: StreamedCall[];
}

const NOTHING_LOGGED = { events: 0, alerts: 0, chain_length: 0, chain_head: '' };

function isOutOfDate({ heads, searches }: Parcel, { sessions, store }: PipelineContext): boolean {
  return (
    heads.entries().some(([sessionId, head]) => (sessions.recordOf(sessionId)?.chain_head ?? '') !== head) ||
    searches.some((search) => store.queries.otherSessionWith(...search) !== undefined)
  );
}

function write(parcel: Parcel, { sessions, learning, store }: PipelineContext): void {
  const changes = parcel.sessions.map((now) => {
    const record = sessions.recordOf(now.session_id) ?? { ...now, ...NOTHING_LOGGED };
    return { record, now, position: record.chain_length, isForked: record.forked_from !== now.forked_from };
  });
  store.log.adopt(changes, parcel);
  for (const value of parcel.values) store.putValue(...value);
  for (const { record, position, isForked } of changes) {
    const session = sessions.inMemory(record.session_id);
    if (!session) continue;
    learning.forget(session);
    // Imports, forks and lowered trust change what the earlier events mean, so such a session is read again.
    if (parcel.changesTrust || isForked || session.unconfirmed.size > 0) sessions.forget(record.session_id);
    else sessions.catchUp(session, position);
  }
}

/**
 * Resolves with whether all of it was written. If not, the same events can be judged again: those that were written
 * are then known, and add nothing.
 */
export async function adopt({ parcels, alerts, calls }: Judged, pipeline: Pipeline): Promise<boolean> {
  const { context } = pipeline;
  const { store } = context;
  let isWhole = true;
  for (const packed of parcels) {
    await nextTurn();
    const parcel = unpack(packed);
    isWhole = !isOutOfDate(parcel, context);
    if (!isWhole) break;
    write(parcel, context);
    isWhole = !store.batch.isFailing;
    if (!isWhole) break;
  }
  // The worker that judges them again sees only what has been committed.
  if (!isWhole) store.batch.commit();
  // An event that was not written has no finding here, and is announced when it is judged again.
  for (const eventId of alerts) context.announce(eventId);
  for (const call of calls) if (isWhole || store.queries.event(call.event_id)) pipeline.calls.emit('call', call);
  return isWhole;
}
