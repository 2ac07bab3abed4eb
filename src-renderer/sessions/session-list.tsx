import type { ReactNode } from 'react';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { SessionRow } from '../../src-shared/sessions.ts';
import { Badge } from '../ui/badge.tsx';
import { Icon } from '../ui/icon.tsx';
import { moveBetweenRows } from '../ui/row-keys.ts';
import { useNow } from '../ui/use-now.ts';
import { agentName, counted, projectName, timeAgo } from '../ui/wording.ts';
import { FIDELITY_LOOKS } from './fidelity.ts';
import { STATE_LOOKS, threatLook } from './posture.ts';

function SessionItem(props: { session: SessionRow; current: boolean; now: number; onPick: () => void }): ReactNode {
  const { session, current } = props;
  const fidelity = FIDELITY_LOOKS[session.fidelity];
  const stateLook = STATE_LOOKS[session.state] ?? threatLook(session.threat);
  return (
    <button
      type="button"
      className="row"
      data-testid="session"
      data-session-id={session.session_id}
      aria-current={current}
      tabIndex={current ? 0 : -1}
      onClick={props.onPick}
      onKeyDown={moveBetweenRows}
    >
      <span className="inline">
        <strong className="truncate">{agentName(session.agent)}</strong>
        <span className="push">
          {session.alerts > 0 && <Badge label={counted(session.alerts, 'alert')} tone="danger" icon="alert" />}
        </span>
      </span>
      <span className="muted">
        {timeAgo(session.last_event_at, props.now)} · {counted(session.calls, 'call')}
        {session.stops > 0 && ` · ${session.stops} stopped`}
      </span>
      {stateLook && (
        <span className="session-fidelity muted" data-tone={stateLook.tone}>
          <Icon name={stateLook.icon} />
          {stateLook.label}
        </span>
      )}
      <span
        className="session-fidelity muted"
        data-testid="fidelity"
        data-fidelity={session.fidelity}
        data-tone={fidelity.tone}
        title={session.fidelity_reason ? inertLine(session.fidelity_reason, 400) : undefined}
      >
        <Icon name={fidelity.icon} />
        {fidelity.label}
      </span>
    </button>
  );
}

interface Props {
  sessions: SessionRow[];
  current: SessionRow;
  onPick: (sessionId: string) => void;
  /** Present while older sessions may exist. */
  onMore?: () => void;
}

export function SessionList({ sessions, current, onPick, onMore }: Props): ReactNode {
  const now = useNow();
  return (
    <nav className="sidebar session-list" aria-label="Sessions by project">
      {[...Map.groupBy(sessions, (session) => session.cwd)].map(([cwd, group]) => (
        <section key={cwd}>
          <h2 className="caption inline" title={cwd ? inertLine(cwd) : undefined}>
            <Icon name="folder" />
            <span className="truncate">{projectName(cwd)}</span>
          </h2>
          <ul>
            {group.map((session) => (
              <li key={session.session_id}>
                <SessionItem
                  session={session}
                  current={session === current}
                  now={now}
                  onPick={() => onPick(session.session_id)}
                />
              </li>
            ))}
          </ul>
        </section>
      ))}
      {onMore && (
        <button type="button" className="button plain" onClick={onMore}>
          Show older
        </button>
      )}
    </nav>
  );
}
