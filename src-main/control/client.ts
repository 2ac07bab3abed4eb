import { type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { UserError } from '../../src-shared/errors.ts';
import type { Change, Method, MonitorApi, Params, Results } from '../../src-shared/monitor-api.ts';
import { readAddress } from './address.ts';
import type { Reply } from './dispatch.ts';

const RECONNECT_MS = 1000;
const NOT_RUNNING = 'the monitor is not running';

/** The address is read for each request, so that a client outlives a restart of the monitor. */
function send(dataDir: string, route: string, body?: string, signal?: AbortSignal): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const address = readAddress(dataDir);
    if (!address) throw new UserError(NOT_RUNNING);
    const headers = { authorization: `Bearer ${address.token}` };
    const method = body === undefined ? 'GET' : 'POST';
    request({ socketPath: address.socket, path: `/api/${route}`, method, headers, agent: false, signal }, resolve)
      .on('error', () => reject(new UserError(NOT_RUNNING)))
      .end(body);
  });
}

function followChanges(dataDir: string, listener: (change: Change) => void): () => void {
  const stop = new AbortController();
  let retry: NodeJS.Timeout | undefined;
  const follow = async (isReconnect: boolean): Promise<void> => {
    const response = await send(dataDir, 'changes', undefined, stop.signal).catch(() => undefined);
    if (response) {
      if (isReconnect) listener({ type: 'status' });
      createInterface(response)
        .on('line', (line) => listener(JSON.parse(line)))
        .on('error', () => response.destroy());
      await new Promise((closed) => response.on('close', closed));
      if (!stop.signal.aborted) listener({ type: 'status' });
    }
    if (!stop.signal.aborted) retry = setTimeout(() => void follow(true), RECONNECT_MS);
  };
  void follow(false);
  return () => {
    clearTimeout(retry);
    stop.abort();
  };
}

/** The API of the monitor that is running on `dataDir`, if one is. */
export async function connectToMonitor(dataDir: string): Promise<MonitorApi | undefined> {
  const api: MonitorApi = {
    async call<M extends Method>(method: M, params: Params<M>) {
      const reply = (await json(await send(dataDir, method, JSON.stringify(params)))) as Reply;
      if ('error' in reply) throw new UserError(reply.error);
      return reply.result as Results[M];
    },
    subscribe: (listener) => followChanges(dataDir, listener),
  };
  return api.call('status', {}).then(
    () => api,
    () => undefined,
  );
}
