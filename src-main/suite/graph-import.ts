// An exported graph is restored as it was judged. Judging its masked text again would give another answer.
import type { z } from 'zod';
import { UserError } from '../../src-shared/errors.ts';
import { bodyOf, type LoggedEvent } from '../../src-shared/events.ts';
import type { FindingRow } from '../../src-shared/findings.ts';
import { OWN_SESSION } from '../../src-shared/sessions.ts';
import { objectOf, parseJson } from '../agents/json.ts';
import { type Facts, graphOf, maskAlone, Remasker } from '../engine/index.ts';
import type { Line } from '../observers/transcripts/lines.ts';
import { validated } from '../observers/steps/read-step.ts';
import { freshSupervision } from '../policy/escalation.ts';
import type { SessionRecord } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { edgeLine, eventBody, eventHeader, GRAPH_FORMAT, GRAPH_VERSION, sessionLine } from './graph-format.ts';

const MAX_GRAPH_BYTES = 256 * 2 ** 20;

type Header = z.infer<typeof sessionLine>;
interface Entry {
  event: LoggedEvent;
  facts: Facts;
  standing?: Pick<FindingRow, 'action' | 'triage' | 'notice'>;
}

export const isGraphLine = (record: unknown): boolean => objectOf(record).format === GRAPH_FORMAT;

function entryOf(line: unknown, sessionId: string): Entry {
  if (validated(eventHeader, line).session_id !== sessionId) throw new UserError('the event is of another session');
  validated(eventBody, line);
  // The line itself keeps the order of its fields, which the content's hash depends on.
  const {
    record: _,
    facts = {},
    standing,
    ...event
  } = line as LoggedEvent & Partial<Omit<Entry, 'event'>> & { record: string };
  return { event, facts, standing: event.kind === 'finding' ? standing : undefined };
}

/** The graph may be from a version that masked less. */
function masked({ event, facts, standing }: Entry, remasker: Remasker): Entry {
  try {
    const stored = remasker.event({ body: bodyOf(event), facts });
    return { event: { ...event, ...stored.body }, facts: stored.facts, standing: remasker.value(standing) };
  } catch {
    throw new UserError('its facts are damaged');
  }
}

async function readGraph(lines: AsyncIterable<Line>): Promise<{ header: Header; entries: Entry[] }> {
  const remasker = new Remasker();
  let header: Header | undefined;
  const entries: Entry[] = [];
  let number = 0;
  for await (const { text, end } of lines) {
    number++;
    if (text?.trim() === '') continue;
    try {
      if (end > MAX_GRAPH_BYTES) throw new UserError(`the graph is over the limit of ${MAX_GRAPH_BYTES / 2 ** 20} MiB`);
      const line = text === undefined ? undefined : parseJson(text);
      if (line === undefined) throw new UserError('not JSON');
      if (!header && Number(objectOf(line).version) > GRAPH_VERSION) throw new UserError('a newer Ember wrote it');
      if (!header) header = maskAlone(validated(sessionLine, line));
      else if (objectOf(line).record === 'edge') validated(edgeLine, line);
      else entries.push(masked(entryOf(line, header.session_id), remasker));
    } catch (error) {
      throw error instanceof UserError ? new UserError(`line ${number}: ${error.message}`) : error;
    }
  }
  if (header?.events !== entries.length) throw new UserError(`it has ${entries.length} of ${header?.events} events`);
  return { header, entries };
}

function recordOf(header: Header): SessionRecord {
  const { record: _record, format: _format, version: _version, state, threat, coverage, ...about } = header;
  return {
    ...about,
    home: null,
    forked_at: null,
    last_event_at: about.started_at,
    events: 0,
    alerts: 0,
    chain_length: 0,
    chain_head: '',
    coverage: { ...coverage, awaiting_transcript: {} },
    supervision: { ...freshSupervision(), state, threat },
  };
}

function requireSound({ session_id }: Header, entries: Entry[], { queries }: Store): void {
  const events = entries.map(({ event }) => event);
  const findingIds = events.flatMap((event) => (event.kind === 'finding' ? event.finding_id : []));
  const ids = [...events.map(({ event_id }) => event_id), ...findingIds];
  const isTaken =
    events.some(({ event_id }) => queries.event(event_id)) ||
    findingIds.some((finding_id) => queries.findings({ finding_id }).length > 0);
  if (isTaken || new Set(ids).size < ids.length) throw new UserError('an id in it is already in use');
  const own = new Set(ids);
  if (events.some((event) => event.kind === 'finding' && !own.has(event.subject_event_id))) {
    throw new UserError('a finding in it is about an event of another session');
  }
  try {
    graphOf(session_id, events, new Map(entries.map(({ event, facts }) => [event.event_id, facts])));
  } catch {
    throw new UserError('its facts are damaged');
  }
}

/** Adds all of a graph as history, or none of it. A session that is in the log stays as it is. */
export async function importGraph(lines: AsyncIterable<Line>, store: Store): Promise<string> {
  const { header, entries } = await readGraph(lines);
  const { log, batch, queries } = store;
  batch.commit();
  if (header.session_id === OWN_SESSION) throw new UserError("the log of Ember's own settings cannot be imported");
  if (queries.session(header.session_id)) return header.session_id;
  requireSound(header, entries, store);

  const session = recordOf(header);
  const stage = 'imported';
  log.write(session, () => {
    for (const { event, facts } of entries) {
      const { event_id, timestamp, parent_event_id, trust_zone, actor, latency_ms } = event;
      const [observer = 'transcript', ...witnesses] = event.observers;
      const latency_us = latency_ms === null ? null : Math.round(latency_ms * 1000);
      const placed = { event_id, timestamp, parent_event_id, trust_zone, actor, latency_us };
      log.append(session, { ...placed, observer, stage, body: bodyOf(event), facts });
      for (const witness of witnesses) {
        log.witness(session, {
          event_id,
          timestamp,
          observer: witness,
          stage,
          sighting: event_id,
          corrected_zone: null,
        });
      }
    }
    for (const { event, standing } of entries) {
      if (event.kind !== 'finding' || !standing) continue;
      log.amendFindings(session, event.subject_event_id, { ...standing, notice: standing.notice ?? undefined });
    }
  });
  batch.commitOrThrow();
  return session.session_id;
}
