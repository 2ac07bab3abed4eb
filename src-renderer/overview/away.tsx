import type { ReactNode } from 'react';
import type { FindingRow } from '../../src-shared/findings.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { type AwaySummary, isUnwatched, type Newest } from '../../src-shared/overview.ts';
import { useLink, useQuery } from '../monitor/hooks.ts';
import { useNavigation, type View } from '../shell/navigation.ts';
import { Badge, type Look } from '../ui/badge.tsx';
import { Icon } from '../ui/icon.tsx';
import { Outdated, Pending } from '../ui/placeholder.tsx';
import { useNow } from '../ui/use-now.ts';
import { counted, dateAndTime, timeAgo } from '../ui/wording.ts';
import { CAUSES, lengthOf } from './downtime.ts';
import { Group, Line, whoAndWhere } from './parts.tsx';

const PERIODS_SHOWN = 5;
const STALE: Look = { label: 'This is the last known state.', tone: 'neutral', icon: 'clock' };

function headlineOf({ sessions, stopped, would_stop, downtime, gaps }: AwaySummary): Look {
  const unwatched = downtime.filter(isUnwatched);
  const ran = `${counted(sessions.total, 'session')} ran`;
  const clauses = [
    sessions.total > 0 && ran,
    stopped.total > 0 && `Ember stopped ${counted(stopped.total, 'call')}`,
    would_stop.total > 0 && `${counted(would_stop.total, 'call')} would have been stopped`,
    unwatched.length > 0 && `Ember was not watching for ${lengthOf(unwatched)}`,
  ].filter(Boolean);
  const label = `${clauses.join('. ')}.`;
  if (would_stop.total > 0) return { label, tone: 'danger', icon: 'alert' };
  if (unwatched.length + gaps.total > 0) return { label, tone: 'caution', icon: 'partial' };
  if (stopped.total > 0) return { label, tone: 'good', icon: 'shield' };
  const calm = sessions.total > 0 ? `${ran}, and nothing had to be stopped.` : 'All quiet. Ember saw no agent run.';
  return { label: calm, tone: 'good', icon: 'check' };
}

function SeeAll({ of: { rows, total }, view }: { of: Newest<unknown>; view: View }): ReactNode {
  const { showView } = useNavigation();
  if (total <= rows.length) return null;
  return (
    <button type="button" className="button plain push" onClick={() => showView(view)}>
      {(total - rows.length).toLocaleString('en')} more
    </button>
  );
}

function Waiting({ halted }: Pick<AwaySummary, 'halted'>): ReactNode {
  const { showView, showFinding, showSession } = useNavigation();
  const holds = useQuery('holds', {}).data ?? [];
  const unseen = useQuery('unseenAlerts', {}).data ?? 0;
  if (holds.length + unseen + halted.total === 0) return null;
  return (
    <Group title="Waiting for you" more={<SeeAll of={halted} view="sessions" />}>
      <ul className="overview-card">
        {holds.map(({ finding }) => (
          <Line
            key={finding.finding_id}
            icon="clock"
            tone="caution"
            title={`A call by ${whoAndWhere(finding)} is held`}
            detail={inertLine(finding.summary)}
            onOpen={() => showFinding(finding.finding_id)}
          />
        ))}
        {halted.rows.map((session) => (
          <Line
            key={session.session_id}
            icon="stop"
            tone="caution"
            title={`${whoAndWhere(session)} is ${session.state}`}
            detail="Too many of its calls were denied. You can reopen it."
            onOpen={() => showSession(session.session_id)}
          />
        ))}
        {unseen > 0 && (
          <Line
            icon="bell"
            tone="danger"
            title={counted(unseen, 'unseen alert')}
            aside="Review"
            onOpen={() => showView('alerts')}
          />
        )}
      </ul>
    </Group>
  );
}

function Calls({ look, calls, now }: { look: Look; calls: Newest<FindingRow>; now: number }): ReactNode {
  const { showSession } = useNavigation();
  if (calls.total === 0) return null;
  return (
    <Group title={look.label} more={<SeeAll of={calls} view="alerts" />}>
      <ul className="overview-card">
        {calls.rows.map((finding) => (
          <Line
            key={finding.finding_id}
            icon={look.icon}
            tone={look.tone}
            title={inertLine(finding.summary)}
            detail={whoAndWhere(finding)}
            aside={timeAgo(finding.timestamp, now)}
            onOpen={() => showSession(finding.session_id, finding.finding_id)}
          />
        ))}
      </ul>
    </Group>
  );
}

function NotWatching({ downtime, gaps, now }: Pick<AwaySummary, 'downtime' | 'gaps'> & { now: number }): ReactNode {
  const { showView, showSession } = useNavigation();
  if (downtime.length + gaps.total === 0) return null;
  const periods = downtime.toSorted((a, b) => Number(isUnwatched(b)) - Number(isUnwatched(a)));
  return (
    <Group title="Not watching" more={<SeeAll of={gaps} view="sessions" />}>
      <ul className="overview-card">
        {periods.slice(0, PERIODS_SHOWN).map((period) => (
          <Line
            key={period.from}
            icon="clock"
            tone={isUnwatched(period) ? 'caution' : 'neutral'}
            title={`${CAUSES[period.cause]} for ${lengthOf([period])}`}
            detail={`${dateAndTime(period.from)} to ${dateAndTime(period.to)}`}
            {...(isUnwatched(period) && { aside: 'Start at login', onOpen: () => showView('settings') })}
          />
        ))}
        {periods.length > PERIODS_SHOWN && (
          <Line icon="clock" tone="neutral" title={counted(periods.length - PERIODS_SHOWN, 'more period')} />
        )}
        {gaps.rows.map((gap) => (
          <Line
            key={`${gap.session_id} ${gap.reason}`}
            icon="partial"
            tone="caution"
            title={inertLine(gap.reason)}
            detail={whoAndWhere(gap)}
            aside={timeAgo(gap.timestamp, now)}
            onOpen={() => showSession(gap.session_id)}
          />
        ))}
      </ul>
    </Group>
  );
}

function Sessions({ sessions, now }: Pick<AwaySummary, 'sessions'> & { now: number }): ReactNode {
  const { showSession } = useNavigation();
  if (sessions.total === 0) return null;
  return (
    <Group title="Sessions that ran" more={<SeeAll of={sessions} view="sessions" />}>
      <ul className="overview-card">
        {sessions.rows.map((session) => (
          <Line
            key={session.session_id}
            icon="graph"
            tone="neutral"
            title={whoAndWhere(session)}
            detail={`${counted(session.calls, 'call')}${session.can_stop ? '' : ' · seen only afterwards'}`}
            aside={
              <>
                {session.alerts > 0 && <Badge label={counted(session.alerts, 'alert')} tone="danger" icon="alert" />}
                {timeAgo(session.last_event_at, now)}
              </>
            }
            onOpen={() => showSession(session.session_id)}
          />
        ))}
      </ul>
    </Group>
  );
}

/** With `isBrief` it stands above the first run's steps, and only if there is something to tell. */
export function Away({ since, isBrief }: { since: string; isBrief: boolean }): ReactNode {
  const away = useQuery('away', { since });
  const now = useNow();
  const link = useLink();
  if (!away.data) return !isBrief && <Pending query={away} subject="the summary" />;
  const { sessions, stopped, would_stop, halted, downtime, gaps } = away.data;
  if (isBrief && sessions.total === 0 && !downtime.some(isUnwatched)) return null;
  // A summary that cannot be refreshed must not look like all is well.
  const isStale = away.error !== undefined || link !== 'connected';
  const headline = isStale ? STALE : headlineOf(away.data);
  return (
    <>
      {link === 'connected' && <Outdated query={away} />}
      <header className="overview-head" data-testid="away">
        <span className="overview-glyph" data-tone={headline.tone}>
          <Icon name={headline.icon} />
        </span>
        <div>
          <h1>While you were away</h1>
          <p>{headline.label}</p>
        </div>
        <span className="push overview-aside">Since {dateAndTime(since)}</span>
      </header>
      <Waiting halted={halted} />
      <Calls look={{ label: 'Would have been stopped', tone: 'danger', icon: 'alert' }} calls={would_stop} now={now} />
      <Calls look={{ label: 'Stopped', tone: 'good', icon: 'shield' }} calls={stopped} now={now} />
      <NotWatching downtime={downtime} gaps={gaps} now={now} />
      <Sessions sessions={sessions} now={now} />
    </>
  );
}
