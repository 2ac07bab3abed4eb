import type { Change } from '../../src-shared/monitor-api.ts';
import { type Connection, type Link, unwrap } from './connection.ts';

interface HttpOptions {
  origin: string;
  token: string;
  retryMs?: number;
  /** Ends the change stream for good. */
  signal?: AbortSignal;
}

async function* linesOf(body: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<string> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop() ?? '';
    yield* lines.filter((line) => line.trim() !== '');
  }
}

function listen<T>(listeners: Set<T>, listener: T): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function httpConnection({ origin, token, retryMs = 1500, signal }: HttpOptions): Connection {
  const headers = { authorization: `Bearer ${encodeURIComponent(token)}`, 'content-type': 'application/json' };
  const changeListeners = new Set<(change: Change) => void>();
  const linkListeners = new Set<() => void>();
  let link: Link = token ? 'connected' : 'refused';

  const emit = (change: Change): void => changeListeners.forEach((listener) => listener(change));

  function setLink(next: Link): void {
    link = next;
    linkListeners.forEach((listener) => listener());
  }

  async function readChanges(): Promise<Link> {
    const response = await fetch(`${origin}/api/changes`, { headers, signal });
    if (response.status === 401 || response.status === 403) return 'refused';
    if (!response.ok || !response.body) return 'lost';
    setLink('connected');
    // Anything may have changed while nobody was listening.
    emit({ type: 'status' });
    for await (const line of linesOf(response.body)) emit(JSON.parse(line) as Change);
    return 'lost';
  }

  async function stayConnected(): Promise<void> {
    while (link !== 'refused' && !signal?.aborted) {
      setLink(await readChanges().catch((): Link => 'lost'));
      await new Promise((resolve) => setTimeout(resolve, retryMs));
    }
  }
  void stayConnected();

  return {
    async call(method, params) {
      const request = { method: 'POST', headers, body: JSON.stringify(params) };
      const response = await fetch(`${origin}/api/${method}`, request).catch(() => {
        throw new Error('The monitor does not answer.');
      });
      return unwrap<typeof method>(await response.json());
    },
    subscribe: (listener) => listen(changeListeners, listener),
    link: () => link,
    onLink: (listener) => listen(linkListeners, listener),
    onOpenFinding: () => () => {},
    onOpenSnapshot: () => () => {},
  };
}
