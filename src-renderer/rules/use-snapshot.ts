import { useEffect, useState } from 'react';
import { messageOf } from '../../src-shared/errors.ts';
import type { Method, Params, Results } from '../../src-shared/monitor-api.ts';
import { type Query, useConnection } from '../monitor/hooks.ts';

/** Like `useQuery`, for a costly answer: it is asked for again only when `version` changes, never on a live event. */
export function useSnapshot<M extends Method>(method: M, params: Params<M>, version: unknown = 0): Query<Results[M]> {
  const connection = useConnection();
  const [state, setState] = useState<{ data?: Results[M]; error?: string }>({});
  const [attempt, setAttempt] = useState(0);
  const paramsJson = JSON.stringify(params);
  useEffect(() => {
    let current = true;
    connection.call(method, JSON.parse(paramsJson) as Params<M>).then(
      (data) => current && setState({ data }),
      (error: unknown) => current && setState(({ data }) => ({ data, error: messageOf(error) })),
    );
    return () => {
      current = false;
    };
  }, [connection, method, paramsJson, attempt, version]);
  return { ...state, retry: () => setAttempt((count) => count + 1) };
}
