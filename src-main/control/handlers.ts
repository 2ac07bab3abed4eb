import { UserError } from '../../src-shared/errors.ts';
import type { Method, MonitorApi, Params, Results } from '../../src-shared/monitor-api.ts';

export type Handlers = { [M in Method]: (params: Params<M>) => Results[M] | Promise<Results[M]> };

/** A host answers the methods that make sense for it, and refuses the rest. */
export function apiOf(handlers: Partial<Handlers>, subscribe: MonitorApi['subscribe'], refusal: string): MonitorApi {
  return {
    async call(method, params) {
      const handler = handlers[method];
      if (!handler) throw new UserError(`${method} ${refusal}`);
      return handler(params);
    },
    subscribe,
  };
}
