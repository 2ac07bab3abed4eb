import type { Method, MonitorApi, Results } from '../../src-shared/monitor-api.ts';

/** `refused` is final: the page's token is missing or belongs to an earlier run. */
export type Link = 'connected' | 'lost' | 'refused';

/** MonitorApi over one transport, with what only the transport knows. */
export interface Connection extends MonitorApi {
  link: () => Link;
  onLink: (listener: () => void) => () => void;
  /** The tray or a notification asks for a finding to be shown. */
  onOpenFinding(listener: (findingId: string) => void): () => void;
}

/** Opens the `{result}` or `{error}` envelope that both transports answer with. */
export function unwrap<M extends Method>(reply: unknown): Results[M] {
  if (typeof reply === 'object' && reply !== null) {
    if ('error' in reply) throw new Error(String(reply.error));
    if ('result' in reply) return reply.result as Results[M];
  }
  throw new Error('The monitor sent a reply that this window cannot read.');
}
