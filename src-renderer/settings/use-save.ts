import type { Params } from '../../src-shared/monitor-api.ts';
import { type Action, useAction } from '../rules/use-action.ts';

export interface Saving extends Action {
  save: (change: Params<'savePreferences'>, onSaved?: () => void) => void;
}

/** Each line has its own, so that an error stands beside the input that caused it. */
export function useSave(): Saving {
  const action = useAction();
  return {
    ...action,
    save: (change, onSaved) =>
      action.run((api) => api.call('savePreferences', { ...change, via: 'window' }).then(onSaved)),
  };
}
