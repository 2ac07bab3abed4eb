// Looks after the snapshots under a running monitor: it lets them expire, and follows each new one until its call has
// run, to say if that discarded changes which the session did not make.
import { messageOf } from '../../src-shared/errors.ts';
import type { Change, MonitorApi } from '../../src-shared/monitor-api.ts';
import { discardedPaths } from '../snapshots/discarded.ts';
import { snapshotRowOf } from '../snapshots/rows.ts';
import type { SnapshotStore, StoredSnapshot } from '../snapshots/store.ts';
import type { Queries } from '../store/queries.ts';

interface Options {
  snapshots: SnapshotStore;
  queries: Queries;
  api: MonitorApi;
  onChange: (change: Change) => void;
  onProblem: (line: string) => void;
}

const CLEAN_MS = 3_600_000;
/** A call with no result after this long is taken never to have run. */
const FOLLOW_MS = 3_600_000;
const LOOK_PAUSE_MS = 250;

export function keepSnapshots({ snapshots, queries, api, onChange, onProblem }: Options): { close(): Promise<void> } {
  const startedAt = Date.now();
  /** By id. It is null once the snapshot's call has ended. */
  const followed = new Map<string, StoredSnapshot | null>();
  let lookTimer: NodeJS.Timeout | undefined;
  let working = Promise.resolve();

  function inTurn(work: () => Promise<void>): void {
    working = working
      .then(work)
      .catch((error: unknown) => onProblem(`snapshots cannot be looked after: ${messageOf(error)}`));
  }

  async function hasEnded(snapshot: StoredSnapshot): Promise<boolean> {
    if (snapshot.event_id === null) return true;
    const result = queries.resultOf(snapshot.event_id);
    if (!result) return false;
    const { effects = [] } = queries.factsOf(snapshot.event_id);
    const paths = await discardedPaths(snapshot, { effects, hasFailed: result.is_error ?? false });
    if (paths.length > 0) onChange({ type: 'discarded', snapshot: snapshotRowOf(snapshot), paths });
    return true;
  }

  async function look(): Promise<void> {
    const recent = new Set(await snapshots.idsSince(Math.max(startedAt, Date.now() - FOLLOW_MS)));
    for (const id of followed.keys()) if (!recent.has(id)) followed.delete(id);
    let hasNews = false;
    for (const id of recent) {
      const known = followed.get(id);
      const snapshot = known === undefined ? (await snapshots.find(id))[0] : known;
      followed.set(id, !snapshot || (await hasEnded(snapshot)) ? null : snapshot);
      hasNews ||= followed.get(id) !== known;
    }
    if (hasNews) onChange({ type: 'snapshots' });
  }

  const unsubscribe = api.subscribe(({ type }) => {
    if (type !== 'sessions') return;
    lookTimer ??= setTimeout(() => {
      lookTimer = undefined;
      inTurn(look);
    }, LOOK_PAUSE_MS).unref();
  });
  const clean = (): void => inTurn(() => snapshots.clean());
  const cleanTimer = setInterval(clean, CLEAN_MS).unref();
  clean();

  return {
    close() {
      unsubscribe();
      clearTimeout(lookTimer);
      clearInterval(cleanTimer);
      return working;
    },
  };
}
