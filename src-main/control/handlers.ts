import { UserError } from '../../src-shared/errors.ts';
import type { Method, MonitorApi, Params, Results } from '../../src-shared/monitor-api.ts';

export type Handlers = { [M in Method]: (params: Params<M>) => Results[M] | Promise<Results[M]> };

/** The API as a transport gets it from the monitor in its own thread. */
export interface ServedApi extends MonitorApi {
  /**
   * The result as JSON, if a worker answers this method. A result can take longer to parse and write out than a verdict
   * may wait, so a transport passes these bytes on as they are.
   */
  callForJson?<Called extends Method>(method: Called, params: Params<Called>): Promise<Uint8Array> | undefined;
}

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
