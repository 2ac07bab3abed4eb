import type { ReactNode } from 'react';
import type { SessionRow } from '../../src-shared/sessions.ts';
import { Placeholder } from '../ui/placeholder.tsx';
import { SessionDetail } from './session-detail.tsx';
import { SessionList } from './session-list.tsx';
import type { SessionPages } from './use-sessions.ts';
import { Welcome } from './welcome.tsx';
import './sessions.css';

export interface SessionFocus {
  sessionId: string;
  findingId?: string;
}

interface Props extends Omit<SessionPages, 'query'> {
  sessions: SessionRow[];
  demo: boolean;
  /** Undefined until the user picks a session; the most recently active one is shown meanwhile. */
  focus: SessionFocus | undefined;
  onFocus: (focus: SessionFocus) => void;
}

export function SessionsView({ sessions, limit, showMore, demo, focus, onFocus }: Props): ReactNode {
  const current = sessions.find((session) => session.session_id === focus?.sessionId) ?? sessions[0];
  if (!current) return demo ? <Placeholder icon="play" title="The demo is starting…" /> : <Welcome />;

  const sessionId = current.session_id;
  return (
    <div className="split">
      <SessionList
        sessions={sessions.filter((session, index) => index < limit || session === current)}
        current={current}
        onPick={(picked) => onFocus({ sessionId: picked })}
        onMore={sessions.length > limit ? showMore : undefined}
      />
      <SessionDetail
        key={sessionId}
        session={current}
        findingId={focus?.findingId}
        onPickFinding={(findingId) => onFocus({ sessionId, findingId })}
        onEngage={() => focus?.sessionId !== sessionId && onFocus({ sessionId })}
      />
    </div>
  );
}
