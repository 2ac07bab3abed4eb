import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import path from 'node:path';
import { messageOf } from '../../src-shared/errors.ts';
import { digest } from '../agents/keys.ts';
import type { Pipeline, StreamedCall } from '../pipeline/pipeline.ts';
import { OWNER_ONLY_FILE } from '../settings/data-dir.ts';

/** Unread bytes, beyond what the system buffers, at which a subscriber is dropped. */
export const MAX_BACKLOG_BYTES = 2 ** 20;
const MAX_SUBSCRIBERS = 32;
/** macOS allows 104 bytes and Linux 108. A longer path would be cut short, and name another file. */
const MAX_PATH_BYTES = process.platform === 'linux' ? 107 : 103;

export const eventSocketOf = (dataDir: string): string =>
  process.platform === 'win32' ? `\\\\.\\pipe\\ember-events-${digest(dataDir)}` : path.join(dataDir, 'events.sock');

/** Streams each live tool call as a line of JSON. The monitor runs on without it if it cannot be opened. */
export async function serveEvents(
  dataDir: string,
  { calls }: Pick<Pipeline, 'calls'>,
  onProblem: (line: string) => void,
): Promise<{ close(): Promise<void> }> {
  const address = eventSocketOf(dataDir);
  const subscribers = new Set<Socket>();
  // Only a write tells a subscriber that has gone from one that has ended its own side.
  const dropGone = (): void => {
    for (const socket of subscribers) if (socket.readableEnded && socket.writableLength === 0) socket.write('');
  };
  // A subscriber such as `nc` ends its own side at once, and goes on listening.
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const send = (call: StreamedCall): void => {
      if (socket.writableLength > MAX_BACKLOG_BYTES) socket.destroy();
      else socket.write(`${JSON.stringify(call)}\n`);
    };
    subscribers.add(socket);
    calls.on('call', send);
    socket
      .resume()
      .on('end', dropGone)
      .on('error', () => socket.destroy());
    socket.on('close', () => {
      subscribers.delete(socket);
      calls.off('call', send);
    });
  });
  server.on('drop', dropGone).maxConnections = MAX_SUBSCRIBERS;
  calls.setMaxListeners(MAX_SUBSCRIBERS);
  try {
    const isFile = process.platform !== 'win32';
    if (Buffer.byteLength(address) > MAX_PATH_BYTES) throw new Error('the path is too long for a socket');
    if (isFile) rmSync(address, { force: true });
    await once(server.listen(address), 'listening');
    if (isFile) chmodSync(address, OWNER_ONLY_FILE);
  } catch (error) {
    onProblem(`Calls are not streamed on ${address}: ${messageOf(error)}`);
  }
  return {
    async close() {
      for (const socket of subscribers) socket.destroy();
      await new Promise((done) => server.close(done));
    },
  };
}
