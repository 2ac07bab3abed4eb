import type { Method, MonitorApi, Params, Results } from '../../src-shared/monitor-api.ts';

/** `refused` is final: the page's token is missing or belongs to an earlier run. */
export type Link = 'connected' | 'lost' | 'refused';

/** MonitorApi over one transport, with what only the transport knows. */
export interface Connection extends MonitorApi {
  link: () => Link;
  onLink: (listener: () => void) => () => void;
  /** The tray or a notification asks for a finding to be shown. */
  onOpenFinding(listener: (findingId: string) => void): () => void;
  /** A notification asks for a snapshot to be shown. */
  onOpenSnapshot(listener: (snapshotId: string) => void): () => void;
}

/** These are about the window itself, whichever data it shows. */
const ABOUT_THE_WINDOW = new Set<Method>(['attend', 'startDemo', 'endDemo']);

/** For views that show the demo. A real alert may end it between a click and its call, which must then be refused. */
export const confinedToDemo = (connection: Connection): Connection => ({
  ...connection,
  call: <M extends Method>(method: M, params: Params<M>) =>
    ABOUT_THE_WINDOW.has(method)
      ? connection.call(method, params)
      : (connection.call('inDemo', { method, params }) as Promise<Results[M]>),
});

/** Opens the `{result}` or `{error}` envelope that both transports answer with. */
export function unwrap<M extends Method>(reply: unknown): Results[M] {
  if (typeof reply === 'object' && reply !== null) {
    if ('error' in reply) throw new Error(String(reply.error));
    if ('result' in reply) return reply.result as Results[M];
  }
  throw new Error('The monitor sent a reply that this window cannot read.');
}
