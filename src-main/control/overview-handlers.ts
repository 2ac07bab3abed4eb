import type { Change } from '../../src-shared/monitor-api.ts';
import type { Newest } from '../../src-shared/overview.ts';
import type { SessionRow } from '../../src-shared/sessions.ts';
import { sessionRowOf } from '../pipeline/fidelity.ts';
import { gapsSince, stopsSince, unseenAlertCount } from '../store/away-queries.ts';
import type { Database } from '../store/database.ts';
import type { SessionRecord } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import type { Uptime } from '../store/uptime.ts';
import type { Handlers } from './handlers.ts';

const LAST_VISIT = 'last_visit';
const FIRST_RUN_FINISHED = 'first_run_finished';
const ROWS_SHOWN = 5;

const newest = <Item, Row>(items: Item[], rowsOf: (item: Item) => Row | Row[]): Newest<Row> => ({
  rows: items.slice(0, ROWS_SHOWN).flatMap(rowsOf),
  total: items.length,
});

export function overviewHandlers(
  db: Database,
  { queries, milestones }: Store,
  uptime: Uptime,
  onChange: (change: Change) => void,
): Partial<Handlers> {
  return {
    visit: () => ({
      last_visit: milestones.get(LAST_VISIT) ?? null,
      first_run_finished: milestones.get(FIRST_RUN_FINISHED) !== undefined,
    }),
    noteVisit() {
      milestones.set(LAST_VISIT, new Date().toISOString());
      return null;
    },
    finishFirstRun() {
      milestones.set(FIRST_RUN_FINISHED, new Date().toISOString());
      onChange({ type: 'status' });
      return null;
    },
    unseenAlerts: () => unseenAlertCount(db),
    away(params) {
      // Times are compared as text, so they need the same number of digits.
      const since = new Date(params.since).toISOString();
      const sessions = queries.sessions();
      const ran = sessions.filter(({ last_event_at }) => last_event_at >= since);
      const halted = sessions.filter(
        ({ supervision: { state }, last_event_at }) =>
          state === 'paused' || (state === 'terminated' && last_event_at >= since),
      );
      const { stopped = [], passed = [] } = Object.groupBy(stopsSince(db, since), ({ action }) =>
        action === 'deny' ? 'stopped' : 'passed',
      );
      const rowOf = (session: SessionRecord): SessionRow => sessionRowOf(session, Date.now());
      return {
        sessions: newest(ran, rowOf),
        stopped: newest(stopped, ({ finding_id }) => queries.findings({ finding_id })),
        would_stop: newest(passed, ({ finding_id }) => queries.findings({ finding_id })),
        halted: newest(halted, rowOf),
        downtime: uptime.downtimeSince(since),
        gaps: newest(gapsSince(db, since), (gap) => gap),
      };
    },
  };
}
