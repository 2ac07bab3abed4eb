import type { ReactNode } from 'react';
import type { FindingRow } from '../../src-shared/findings.ts';
import type { GraphEdge } from '../../src-shared/graph.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { useQuery } from '../monitor/hooks.ts';
import { Pending } from '../ui/placeholder.tsx';
import { dateAndTime, ZONE_NAMES } from '../ui/wording.ts';
import { EventContent, eventTitle } from './event-content.tsx';
import { eventText, spelledAsIn } from './event-text.ts';

interface Props {
  eventId: string;
  /** The session's findings, the selected one first. */
  findings: FindingRow[];
  edges: GraphEdge[];
  /** What the user is searching for. */
  search: string;
}

export function EventInspector({ eventId, findings, edges, search }: Props): ReactNode {
  const query = useQuery('event', { event_id: eventId });
  const event = query.data;
  if (!event) return <Pending query={query} subject="the event" />;

  const spans = findings.flatMap(({ span }) => (span?.event_id === eventId ? [span.text] : []));
  const valuesAt = (end: 'source' | 'target'): string[] => [
    ...new Set(edges.flatMap((edge) => (edge[end] === eventId && edge.label ? [edge.label] : []))),
  ];
  const [received, passedOn] = [valuesAt('target'), valuesAt('source')];
  const facts: [string, string | undefined][] = [
    ['Time', dateAndTime(event.timestamp)],
    ['File', 'path' in event ? event.path : undefined],
    ['Subagent', event.actor ?? undefined],
    ['Received', received.join(', ')],
    ['Passed on', passedOn.join(', ')],
    ['Seen by', event.observers.join(', ')],
  ];
  return (
    <section className="stack" data-testid="inspector">
      <div className="inline">
        <h2 className="truncate">{eventTitle(event)}</h2>
        <span className="inline muted push">
          <span className="zone-swatch" data-zone={event.trust_zone} />
          {ZONE_NAMES[event.trust_zone]}
        </span>
      </div>
      <EventContent
        event={event}
        spans={[spelledAsIn(eventText(event), search), ...spans, ...passedOn, ...received]}
        limit={20_000}
      />
      <dl className="facts">
        {facts.map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{inertLine(value, 400)}</dd>
              </div>
            ),
        )}
      </dl>
    </section>
  );
}
