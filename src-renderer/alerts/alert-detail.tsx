import type { ReactNode } from 'react';
import type { FindingRow } from '../../src-shared/findings.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { EventContent, eventTitle } from '../inspector/event-content.tsx';
import { useQuery } from '../monitor/hooks.ts';
import { Icon } from '../ui/icon.tsx';
import { Pending } from '../ui/placeholder.tsx';
import { agentName, dateAndTime, projectName, ZONE_NAMES } from '../ui/wording.ts';
import { outcomeOf } from './outcome.ts';
import { Score } from './score.tsx';

function ChainStep({ eventId, finding }: { eventId: string; finding: FindingRow }): ReactNode {
  const query = useQuery('event', { event_id: eventId });
  const event = query.data;
  if (!event)
    return (
      <li>
        <Pending query={query} subject="this step" />
      </li>
    );
  return (
    <li className="stack" data-zone={event.trust_zone}>
      <p>
        <strong>{eventTitle(event)}</strong> <span className="muted">· {ZONE_NAMES[event.trust_zone]}</span>
      </p>
      <EventContent event={event} spans={finding.span ? [finding.span.text] : []} limit={4000} />
    </li>
  );
}

export function AlertDetail({ finding, onShowGraph }: { finding: FindingRow; onShowGraph: () => void }): ReactNode {
  const outcome = outcomeOf(finding);
  const steps = [...new Set([...finding.chain, finding.event_id])];
  return (
    <article className="alert-detail" data-testid="alert-detail">
      <header className="stack">
        <div className="inline">
          <p className="truncate muted">
            <strong>{agentName(finding.agent)}</strong> in <strong>{projectName(finding.cwd)}</strong> ·{' '}
            {dateAndTime(finding.timestamp)}
          </p>
          <button type="button" className="button push" onClick={onShowGraph}>
            <Icon name="graph" />
            Show in graph
          </button>
        </div>
        <h1>{inertLine(finding.summary, 400)}</h1>
        <p className="outcome" data-tone={outcome.tone}>
          <Icon name={outcome.icon} />
          {outcome.sentence}
        </p>
      </header>
      <Score finding={finding} />
      <section className="stack">
        <h2 className="caption">{steps.length > 1 ? 'How it came about' : 'What it wanted'}</h2>
        <ol className="chain">
          {steps.map((eventId) => (
            <ChainStep key={eventId} eventId={eventId} finding={finding} />
          ))}
        </ol>
      </section>
      <p className="muted">
        Finding <code>{inertLine(finding.finding_id)}</code>
      </p>
    </article>
  );
}
