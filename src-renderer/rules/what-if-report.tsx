import { type ReactNode, useState } from 'react';
import type { Action } from '../../src-shared/findings.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { WhatIfReport } from '../../src-shared/what-if.ts';
import { useNavigation } from '../shell/navigation.ts';
import { Badge, type Look } from '../ui/badge.tsx';
import { agentName, counted, projectName } from '../ui/wording.ts';

const PAGE = 100;

const OUTCOMES: Record<Action, Look> = {
  allow: { label: 'Passes', tone: 'neutral', icon: 'check' },
  alert: { label: 'Alerts', tone: 'info', icon: 'bell' },
  ask: { label: 'Held', tone: 'caution', icon: 'clock' },
  deny: { label: 'Stopped', tone: 'danger', icon: 'stop' },
  warn: { label: 'Warned', tone: 'caution', icon: 'alert' },
  redact: { label: 'Redacted', tone: 'caution', icon: 'shield' },
  withhold: { label: 'Withheld', tone: 'danger', icon: 'stop' },
};

function headlineOf({ calls, sessions, changes }: WhatIfReport): string {
  if (calls === 0) return 'No calls are stored yet, so there is nothing to replay.';
  const replayed = `${counted(calls, 'call')} in ${counted(sessions, 'session')}`;
  return changes.length === 0
    ? `No outcome changes among ${replayed}.`
    : `${changes.length.toLocaleString('en')} of ${replayed} would end differently.`;
}

export function ChangedCalls({ report }: { report: WhatIfReport }): ReactNode {
  const { showSession } = useNavigation();
  const [limit, setLimit] = useState(PAGE);
  return (
    <div className="what-if" data-testid="what-if">
      <p role="status">{headlineOf(report)}</p>
      <ul>
        {report.changes.slice(0, limit).map(({ event_id, session_id, agent, cwd, call, before, after }) => (
          <li key={event_id}>
            <button type="button" className="row" title="Open the session" onClick={() => showSession(session_id)}>
              <span className="inline">
                <code className="truncate">{inertLine(call)}</code>
                <span className="inline push">
                  <Badge {...OUTCOMES[before.action]} />→<Badge {...OUTCOMES[after.action]} />
                </span>
              </span>
              <span className="muted truncate">
                {agentName(agent)} in {projectName(cwd)} · {inertLine(after.summary ?? before.summary ?? '')}
              </span>
            </button>
          </li>
        ))}
        {report.changes.length > limit && (
          <li>
            <button type="button" className="button plain" onClick={() => setLimit(limit + PAGE)}>
              Show more
            </button>
          </li>
        )}
      </ul>
    </div>
  );
}
