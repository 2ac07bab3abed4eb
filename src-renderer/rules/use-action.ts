import { useState } from 'react';
import { messageOf } from '../../src-shared/errors.ts';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import { useConnection } from '../monitor/hooks.ts';

export interface Action {
  run: (steps: (api: MonitorApi) => Promise<unknown>) => void;
  clear: () => void;
  busy: boolean;
  error?: string;
}

/** Like `useCommand`, for a form that has more to do once the monitor has agreed. */
export function useAction(): Action {
  const connection = useConnection();
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  return {
    ...state,
    clear: () => setState(({ busy }) => ({ busy })),
    run(steps) {
      setState({ busy: true });
      steps(connection).then(
        () => setState({ busy: false }),
        (error: unknown) => setState({ busy: false, error: messageOf(error) }),
      );
    },
  };
}
