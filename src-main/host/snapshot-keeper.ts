// Looks after the snapshots under a running monitor: it lets them expire, and follows each new one until its call has
// run, to say if that discarded changes which the session did not make.
import { messageOf } from '../../src-shared/errors.ts';
import type { Change, MonitorApi } from '../../src-shared/monitor-api.ts';
import type { SnapshotEntry } from '../../src-shared/snapshots.ts';
import { snapshotRowOf } from '../snapshots/rows.ts';
import type { SnapshotStore, StoredSnapshot } from '../snapshots/store.ts';
import { hasContent, lookAt } from '../snapshots/undo-plan.ts';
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

async function isDiscarded(entry: SnapshotEntry, hasFailed: boolean): Promise<boolean> {
  if (!entry.foreign || entry.kind === 'folder') return false;
  // The disk cannot show whether git still has a version, so the call's own result has to.
  if (entry.source !== undefined && hasFailed) return false;
  try {
    const found = await lookAt(entry.path);
    return !found || !(await hasContent(entry.path, found, entry));
  } catch {
    return false;
  }
}

export function keepSnapshots({ snapshots, queries, api, onChange, onProblem }: Options): { close(): Promise<void> } {
  const startedAt = Date.now();
  /** By id. It is null once the snapshot's call has ended. */
  let followed = new Map<string, StoredSnapshot | null>();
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
    const paths = new Set<string>();
    for (const entry of snapshot.entries) if (await isDiscarded(entry, result.is_error ?? false)) paths.add(entry.path);
    if (paths.size > 0) onChange({ type: 'discarded', snapshot: snapshotRowOf(snapshot), paths: [...paths] });
    return true;
  }

  async function look(): Promise<void> {
    const before = followed;
    followed = new Map();
    let hasNews = false;
    for (const id of await snapshots.idsSince(Math.max(startedAt, Date.now() - FOLLOW_MS))) {
      const snapshot = before.has(id) ? before.get(id) : (await snapshots.find(id))[0];
      followed.set(id, !snapshot || (await hasEnded(snapshot)) ? null : snapshot);
      hasNews ||= followed.get(id) !== before.get(id);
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
