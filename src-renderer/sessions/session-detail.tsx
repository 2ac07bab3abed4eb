import { type ReactNode, useState } from 'react';
import type { FindingRow } from '../../src-shared/findings.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { SessionRow } from '../../src-shared/sessions.ts';
import { outcomeOf } from '../alerts/outcome.ts';
import { Score } from '../alerts/score.tsx';
import { GraphView } from '../graph/graph-view.tsx';
import { EventInspector } from '../inspector/event-inspector.tsx';
import { useQuery } from '../monitor/hooks.ts';
import { Badge } from '../ui/badge.tsx';
import { Icon } from '../ui/icon.tsx';
import { Outdated, Pending } from '../ui/placeholder.tsx';
import { agentName, counted, dateAndTime, projectName } from '../ui/wording.ts';
import { FIDELITY_LOOKS } from './fidelity.ts';
import { SessionFindings } from './session-findings.tsx';

function SessionHeader({ session }: { session: SessionRow }): ReactNode {
  const facts = [
    agentName(session.agent),
    dateAndTime(session.started_at),
    counted(session.events, 'event'),
    session.model,
    session.cwd,
  ];
  const line = inertLine(facts.filter(Boolean).join(' · '), 400);
  const reason = session.fidelity_reason && inertLine(session.fidelity_reason, 400);
  return (
    <header className="session-header">
      <div className="inline">
        <h1 className="truncate">{projectName(session.cwd)}</h1>
        <Badge {...FIDELITY_LOOKS[session.fidelity]} />
      </div>
      <p className="muted truncate" title={line}>
        {line}
      </p>
      {reason && <p className="session-reason">{reason}</p>}
    </header>
  );
}

interface Props {
  session: SessionRow;
  findingId: string | undefined;
  /** Also tells the list to stay on this session. */
  onPickFinding: (findingId: string | undefined) => void;
  onEngage: () => void;
}

export function SessionDetail({ session, findingId, onPickFinding, onEngage }: Props): ReactNode {
  const graph = useQuery('graph', { session_id: session.session_id });
  const findingsQuery = useQuery('findings', { session_id: session.session_id });
  const [pickedId, setPickedId] = useState<string>();

  const findings = findingsQuery.data ?? [];
  const selected = findings.find((finding) => finding.finding_id === findingId);
  const eventId = pickedId ?? selected?.event_id;
  const explained = selected ?? findings.find((finding) => finding.event_id === eventId);

  function pickFinding(finding?: FindingRow): void {
    setPickedId(undefined);
    onPickFinding(finding?.finding_id);
  }

  return (
    <div className="split session-detail" onKeyDown={(event) => event.key === 'Escape' && pickFinding()}>
      <div className="detail">
        <SessionHeader session={session} />
        {findingsQuery.data && <SessionFindings findings={findings} selected={selected} onPick={pickFinding} />}
        <Outdated query={graph.data && graph.error ? graph : findingsQuery} />
        {graph.data ? (
          <GraphView
            graph={graph.data}
            chain={selected?.chain ?? []}
            eventId={eventId}
            onPickEvent={setPickedId}
            onEngage={onEngage}
          />
        ) : (
          <Pending query={graph} subject="the graph" />
        )}
      </div>
      {eventId && (
        <aside className="inspector" aria-label="Inspector">
          <div className="inline">
            {explained ? <Badge {...outcomeOf(explained)} /> : <span className="caption">Event</span>}
            <button
              type="button"
              className="button plain push"
              aria-label="Close the inspector"
              onClick={() => pickFinding()}
            >
              <Icon name="close" />
            </button>
          </div>
          {explained && <h2 className="inspector-summary">{inertLine(explained.summary, 400)}</h2>}
          <EventInspector
            key={eventId}
            eventId={eventId}
            findings={selected ? [selected, ...findings] : findings}
            edges={graph.data?.edges ?? []}
          />
          {explained && <Score finding={explained} />}
          {explained && !selected && (
            <button type="button" className="button" onClick={() => pickFinding(explained)}>
              <Icon name="graph" />
              Show its chain
            </button>
          )}
        </aside>
      )}
    </div>
  );
}
