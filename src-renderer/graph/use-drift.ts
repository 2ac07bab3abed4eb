import { useEffect, useState } from 'react';
import { DRIFT_REFRESH_MS, type DriftReport } from '../../src-shared/drift.ts';
import { useConnection } from '../monitor/hooks.ts';
import { type Answer, watchQuery } from '../monitor/live-query.ts';

/** Lets the graph be drawn first, and the latest events be committed. */
const SETTLE_MS = 200;

/** A session's live drift; undefined while it is being measured. */
export function useDrift(session_id: string): Answer<DriftReport> | undefined {
  const connection = useConnection();
  const [answer, setAnswer] = useState<Answer<DriftReport>>();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    let notBefore = 0;
    // Asking any sooner would bring the last answer again, and miss the change that caused the asking.
    async function ask(): Promise<DriftReport> {
      const wait = Math.max(0, notBefore - performance.now()) + SETTLE_MS;
      await new Promise((resolve) => (timer = setTimeout(resolve, wait)));
      const report = await connection.call('drift', { session_id });
      notBefore = performance.now() + DRIFT_REFRESH_MS;
      return report;
    }
    const stop = watchQuery(connection, 'drift', { session_id }, setAnswer, ask);
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, [connection, session_id]);
  return answer;
}
