import { type ReactNode, useState } from 'react';
import { ALERT_SEVERITIES, type FindingRow } from '../../src-shared/findings.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { useQuery } from '../monitor/hooks.ts';
import { Badge } from '../ui/badge.tsx';
import { Outdated, Pending, Placeholder } from '../ui/placeholder.tsx';
import { moveBetweenRows } from '../ui/row-keys.ts';
import { useNow } from '../ui/use-now.ts';
import { agentName, projectName, timeAgo } from '../ui/wording.ts';
import { AlertDetail } from './alert-detail.tsx';
import { outcomeOf, SEVERITY_LOOKS } from './outcome.ts';
import './alerts.css';

const PAGE = 200;

function AlertRow(props: { finding: FindingRow; current: boolean; now: number; onPick: () => void }): ReactNode {
  const { finding, current } = props;
  return (
    <button
      type="button"
      className="row"
      data-testid={ALERT_SEVERITIES.includes(finding.severity) ? 'alert' : 'finding'}
      aria-current={current}
      tabIndex={current ? 0 : -1}
      onClick={props.onPick}
      onKeyDown={moveBetweenRows}
    >
      <span className="inline">
        <strong className="truncate">
          {agentName(finding.agent)} in {projectName(finding.cwd)}
        </strong>
        <span className="muted push">{timeAgo(finding.timestamp, props.now)}</span>
      </span>
      <span className="alert-summary">{inertLine(finding.summary)}</span>
      <span className="inline">
        <Badge {...outcomeOf(finding)} />
        <span className="muted">{SEVERITY_LOOKS[finding.severity].label}</span>
      </span>
    </button>
  );
}

interface Props {
  findingId: string | undefined;
  onPick: (findingId: string) => void;
  onShowGraph: (finding: FindingRow) => void;
}

export function AlertsView({ findingId, onPick, onShowGraph }: Props): ReactNode {
  const [withLower, setWithLower] = useState(false);
  const [limit, setLimit] = useState(PAGE);
  const query = useQuery('findings', { alerts_only: !withLower, limit });
  const now = useNow();
  const findings = query.data;
  if (!findings) return <Pending query={query} subject="alerts" />;

  const selected = findings.find((finding) => finding.finding_id === findingId) ?? findings[0];
  return (
    <div className="split">
      <section className="sidebar alert-list" aria-label="Alerts">
        <label className="inline muted">
          <input type="checkbox" checked={withLower} onChange={(event) => setWithLower(event.target.checked)} />
          Include lower findings
        </label>
        <ul>
          {findings.map((finding) => (
            <li key={finding.finding_id}>
              <AlertRow
                finding={finding}
                current={finding === selected}
                now={now}
                onPick={() => onPick(finding.finding_id)}
              />
            </li>
          ))}
        </ul>
        {findings.length >= limit && (
          <button type="button" className="button plain" onClick={() => setLimit(limit + PAGE)}>
            Show older
          </button>
        )}
      </section>
      <div className="detail">
        <Outdated query={query} />
        {selected ? (
          <AlertDetail key={selected.finding_id} finding={selected} onShowGraph={() => onShowGraph(selected)} />
        ) : (
          <Placeholder icon="bell" title={withLower ? 'No findings' : 'No alerts'}>
            <p>When an agent tries something dangerous, it appears here with what Ember did and why.</p>
          </Placeholder>
        )}
      </div>
    </div>
  );
}
