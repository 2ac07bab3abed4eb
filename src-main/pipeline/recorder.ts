import { randomBytes, randomUUID } from 'node:crypto';
import type { EventBody, TrustZone } from '../../src-shared/events.ts';
import type { Action, Finding, Intervention } from '../../src-shared/findings.ts';
import type { Stage } from '../../src-shared/observations.ts';
import type { Judgement } from '../engine/decide.ts';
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

export const findingsOf = ({ conclusions }: Judgement, action: Action): Finding[] =>
  conclusions.map((conclusion) => ({ finding_id: `f_${randomBytes(6).toString('hex')}`, ...conclusion, action }));

function appendOwn(log: EventLog, anchor: Anchor, body: EventBody): void {
  log.append(anchor.session, {
    event_id: randomUUID(),
    timestamp: anchor.timestamp,
    parent_event_id: anchor.eventId,
    trust_zone: anchor.zone,
    actor: anchor.actor,
    observer: 'monitor',
    stage: anchor.stage,
    body,
  });
}

export function recordFindings(log: EventLog, anchor: Anchor, findings: Finding[]): void {
  for (const finding of findings) appendOwn(log, anchor, { kind: 'finding', ...finding });
}

export function recordIntervention(log: EventLog, anchor: Anchor, intervention: Intervention): void {
  appendOwn(log, anchor, { kind: 'intervention', ...intervention });
  if (intervention.type === 'stop') anchor.session.stops++;
}
