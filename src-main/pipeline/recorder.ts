import { randomBytes, randomUUID } from 'node:crypto';
import type { EventBody, TrustZone } from '../../src-shared/events.ts';
import type { Action, Finding, Intervention } from '../../src-shared/findings.ts';
import type { Stage } from '../../src-shared/observations.ts';
import type { Conclusion } from '../engine/index.ts';
import { raiseThreat } from '../policy/escalation.ts';
import type { EventLog } from '../store/event-log.ts';
import type { SessionRecord } from '../store/rows.ts';

/** The event that the monitor has something to say about. */
export interface Anchor {
  session: SessionRecord;
  eventId: string | null;
  actor: string | null;
  zone: TrustZone;
  stage: Stage;
  timestamp: string;
}

/** A UUID that starts with the time, so that the index of ids grows at its end and a commit touches few pages. */
export function newEventId(): string {
  const time = Date.now().toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

export const shortId = (prefix: string): string => `${prefix}_${randomBytes(6).toString('hex')}`;

/** For what the monitor or a person does now, to a session or to one of its events. */
export const anchorNow = (session: SessionRecord, eventId: string | null = null): Anchor => ({
  session,
  eventId,
  actor: null,
  zone: 'workspace_local',
  stage: 'past',
  timestamp: new Date().toISOString(),
});

export const findingsOf = (conclusions: Conclusion[], action: Action): Finding[] =>
  conclusions.map((conclusion) => ({ finding_id: shortId('f'), ...conclusion, action }));

function appendOwn(log: EventLog, anchor: Anchor, body: EventBody): string {
  const event_id = newEventId();
  const { timestamp, eventId: parent_event_id, zone: trust_zone, actor, stage } = anchor;
  log.write(anchor.session, () => {
    log.append(anchor.session, {
      event_id,
      timestamp,
      parent_event_id,
      trust_zone,
      actor,
      observer: 'monitor',
      stage,
      body,
    });
  });
  return event_id;
}

export function recordFindings(log: EventLog, anchor: Anchor, findings: Finding[]): void {
  for (const finding of findings) {
    raiseThreat(anchor.session.standing, finding.severity);
    appendOwn(log, anchor, { kind: 'finding', ...finding });
  }
}

/** Returns the new event's id. */
export function recordIntervention(log: EventLog, anchor: Anchor, intervention: Intervention): string {
  if (intervention.type === 'stop') anchor.session.stops++;
  return appendOwn(log, anchor, { kind: 'intervention', ...intervention });
}
