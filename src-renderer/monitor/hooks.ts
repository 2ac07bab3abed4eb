import { createContext, useContext, useEffect, useState, useSyncExternalStore } from 'react';
import { messageOf } from '../../src-shared/errors.ts';
import type { Method, Params, Results } from '../../src-shared/monitor-api.ts';
import type { Connection, Link } from './connection.ts';
import { watchQuery } from './live-query.ts';

export const ConnectionContext = createContext<Connection | null>(null);

export function useConnection(): Connection {
  const connection = useContext(ConnectionContext);
  if (!connection) throw new Error('The window has no connection to the monitor.');
  return connection;
}

export function useLink(): Link {
  const connection = useConnection();
  return useSyncExternalStore(connection.onLink, connection.link);
}

/** With neither `data` nor `error` it is loading. After a failed refresh it has both. */
export interface Query<T> {
  data?: T;
  error?: string;
  retry: () => void;
}

/** A live answer. It outlasts a change of `params` until the next arrives, so key the component by its subject. */
export function useQuery<M extends Method>(method: M, params: Params<M>): Query<Results[M]> {
  const connection = useConnection();
  const [state, setState] = useState<{ data?: Results[M]; error?: string }>({});
  const [attempt, setAttempt] = useState(0);
  const paramsJson = JSON.stringify(params);
  useEffect(
    () =>
      watchQuery(connection, method, JSON.parse(paramsJson) as Params<M>, (answer) =>
        setState((last) => ({ data: last.data, ...answer })),
      ),
    [connection, method, paramsJson, attempt],
  );
  return { ...state, retry: () => setAttempt((count) => count + 1) };
}

export interface Command<M extends Method> {
  run: (params: Params<M>) => void;
  busy: boolean;
  error?: string;
}

export function useCommand<M extends Method>(method: M, onDone?: (result: Results[M]) => void): Command<M> {
  const connection = useConnection();
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  function run(params: Params<M>): void {
    setState({ busy: true });
    connection.call(method, params).then(
      (result) => {
        setState({ busy: false });
        onDone?.(result);
      },
      (error: unknown) => setState({ busy: false, error: messageOf(error) }),
    );
  }
  return { ...state, run };
}
