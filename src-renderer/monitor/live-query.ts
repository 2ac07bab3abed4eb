import { messageOf } from '../../src-shared/errors.ts';
import type { Change, Method, MonitorApi, Params, Results } from '../../src-shared/monitor-api.ts';

export type Answer<T> = { data: T } | { error: string };

/** The pause between two askings, so that a busy session cannot keep the monitor answering the window. */
const REST_MS = 30;

function isAffected(method: Method, params: object, change: Change): boolean {
  if (change.type === 'status') return true;
  if (method === 'status' || method === 'event') return false;
  // These read files, so they are not asked again at every event.
  if (method === 'snapshots' || method === 'previewUndo') return change.type === 'snapshots';
  if (change.type === 'snapshots' || change.type === 'discarded' || change.type === 'scan') return false;
  const changed =
    change.type === 'alert' ? [change.finding.session_id] : change.type === 'holds' ? [] : change.session_ids;
  return 'session_id' in params ? changed.some((id) => id === params.session_id) : true;
}

/** Asks now, and again after each change that could alter the answer, one call at a time. Returns how to stop. */
export function watchQuery<M extends Method>(
  api: MonitorApi,
  method: M,
  params: Params<M>,
  report: (answer: Answer<Results[M]>) => void,
  /** For a method whose next question depends on the last answer. */
  ask = (): Promise<Results[M]> => api.call(method, params),
): () => void {
  let stopped = false;
  let asking = false;
  let outdated = false;

  async function refresh(): Promise<void> {
    outdated = true;
    if (asking) return;
    asking = true;
    while (outdated && !stopped) {
      outdated = false;
      const started = performance.now();
      const answer = await ask().then(
        (data) => ({ data }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      if (!stopped) report(answer);
      // A costly query rests for longer: the monitor answers on the thread that carries the agent's traffic.
      await new Promise((resolve) => setTimeout(resolve, Math.max(REST_MS, 2 * (performance.now() - started))));
    }
    asking = false;
  }

  const unsubscribe = api.subscribe((change) => {
    if (isAffected(method, params, change)) void refresh();
  });
  void refresh();
  return () => {
    stopped = true;
    unsubscribe();
  };
}
