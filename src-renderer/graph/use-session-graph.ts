import { useEffect, useState } from 'react';
import { applyUpdate, type GraphUpdate, type SessionGraph } from '../../src-shared/graph.ts';
import { type Query, useConnection } from '../monitor/hooks.ts';
import { type Answer, watchQuery } from '../monitor/live-query.ts';

/** A session's live graph. It is fetched once, and after that only what changes. */
export function useSessionGraph(session_id: string): Query<SessionGraph> {
  const connection = useConnection();
  const [state, setState] = useState<{ data?: SessionGraph; error?: string }>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    let after: string | undefined;
    function report(answer: Answer<GraphUpdate>): void {
      if ('data' in answer) after = answer.data.revision;
      setState(({ data }) => ('data' in answer ? { data: applyUpdate(data, answer.data) } : { data, ...answer }));
    }
    return watchQuery(connection, 'graphUpdate', { session_id }, report, () =>
      connection.call('graphUpdate', { session_id, after }),
    );
  }, [connection, session_id, attempt]);
  return { ...state, retry: () => setAttempt((count) => count + 1) };
}
