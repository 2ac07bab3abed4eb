import { type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { UserError } from '../../src-shared/errors.ts';
import type { Change, Method, MonitorApi, Params, Results, Status } from '../../src-shared/monitor-api.ts';
import { readAddress } from './address.ts';
import type { Reply } from './dispatch.ts';

const RECONNECT_MS = 1000;
/** As long as a hook waits before it judges by itself. */
const STATUS_PATIENCE_MS = 4000;
/** Verifying a large log keeps the monitor from answering anything else meanwhile. */
const BUSY_PATIENCE_MS = 60_000;
const NOT_RUNNING = 'the monitor is not running';
export const FROZEN =
  'the monitor does not answer: it is frozen or overloaded. If that lasts, end it and start it again';

export class MonitorFrozen extends UserError {
  constructor() {
    super(FROZEN);
  }
}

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

async function ask<M extends Method>(
  dataDir: string,
  method: M,
  params: Params<M>,
  signal: AbortSignal,
): Promise<Results[M]> {
  const reply = (await send(dataDir, method, JSON.stringify(params), signal)
    .then(json)
    .catch(() => {
      throw signal.aborted ? new MonitorFrozen() : new UserError(NOT_RUNNING);
    })) as Reply;
  if ('error' in reply) throw new UserError(reply.error);
  return reply.result as Results[M];
}

/** The status of the monitor on `dataDir`, or why it has none. A frozen monitor accepts a connection and says nothing. */
export const probeMonitor = (dataDir: string, patienceMs = STATUS_PATIENCE_MS): Promise<Status | 'frozen' | 'down'> =>
  ask(dataDir, 'status', {}, AbortSignal.timeout(patienceMs)).catch((error: unknown) =>
    error instanceof MonitorFrozen ? 'frozen' : 'down',
  );

/** A scan may take minutes, so a call has no deadline. It ends when the monitor stops answering anything at all. */
async function askWhileAlive<M extends Method>(dataDir: string, method: M, params: Params<M>): Promise<Results[M]> {
  const frozen = new AbortController();
  async function check(): Promise<void> {
    if ((await probeMonitor(dataDir, BUSY_PATIENCE_MS)) === 'frozen') frozen.abort();
  }
  const checking = setInterval(() => void check(), STATUS_PATIENCE_MS);
  try {
    return await ask(dataDir, method, params, frozen.signal);
  } finally {
    clearInterval(checking);
  }
}

export const remoteApi = (dataDir: string): MonitorApi => ({
  call: (method, params) =>
    method === 'status'
      ? ask(dataDir, method, params, AbortSignal.timeout(STATUS_PATIENCE_MS))
      : askWhileAlive(dataDir, method, params),
  subscribe: (listener) => followChanges(dataDir, listener),
});

/** The API of the monitor that holds `dataDir`, if one does. The calls of a frozen one reject with `MonitorFrozen`. */
export async function connectToMonitor(dataDir: string): Promise<MonitorApi | undefined> {
  return (await probeMonitor(dataDir)) === 'down' ? undefined : remoteApi(dataDir);
}
