import { messageOf } from '../../src-shared/errors.ts';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import type { Store } from '../store/store.ts';
import { removeGraphFile } from './graph-files.ts';

const IDLE_MS = 30 * 60_000;
const SWEEP_MS = 5 * 60_000;
/** A key of the milestones: sessions that were last active before then have been seen to. */
const SWEPT_UNTIL = 'graphs_exported_until';

interface KeeperOptions {
  dataDir: string;
  store: Store;
  api: MonitorApi;
  onProblem: (line: string) => void;
}

/** Exports each live session when it ends, and again when it has been idle, with whatever came late. */
export function keepGraphs({ dataDir, store, api, onProblem }: KeeperOptions): { close(): Promise<void> } {
  const { queries, milestones, batch } = store;
  let working = Promise.resolve();
  const due = new Set<string>();
  function enqueue(sessionId: string): void {
    if (due.has(sessionId)) return;
    due.add(sessionId);
    working = working.then(async () => {
      due.delete(sessionId);
      batch.commit();
      if (!queries.session(sessionId)) return;
      await api.call('exportGraph', { session_id: sessionId }).catch((error: unknown) => {
        if (queries.session(sessionId)) onProblem(`A session's graph could not be exported: ${messageOf(error)}`);
      });
      // A worker may have finished the file just as the session was being deleted.
      if (!queries.session(sessionId)) removeGraphFile(dataDir, sessionId);
    });
  }
  function sweep(): void {
    const until = new Date(Date.now() - IDLE_MS).toISOString();
    const idle = queries.liveSessionsLastActive(milestones.get(SWEPT_UNTIL) ?? '', until);
    for (const sessionId of idle) enqueue(sessionId);
    if (idle.length > 0) working = working.then(() => milestones.set(SWEPT_UNTIL, until));
  }

  const unsubscribe = api.subscribe((change) => {
    if (change.type === 'sessions') for (const id of change.session_ids) if (queries.hasJustEnded(id)) enqueue(id);
  });
  const timer = setInterval(sweep, SWEEP_MS).unref();
  sweep();
  return {
    async close() {
      clearInterval(timer);
      // A session may have ended within the open batch.
      batch.commit();
      await Promise.resolve();
      unsubscribe();
      await working;
    },
  };
}
