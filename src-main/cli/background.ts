// Starts and stops the monitor that runs without a terminal, and waits to see that it has.
import { setTimeout as sleep } from 'node:timers/promises';
import { probeMonitor } from '../control/client.ts';
import { allowNextStart, noteQuit, startInBackground } from '../setup/keep-started.ts';

const LOOK_EVERY_MS = 100;
const START_PATIENCE_MS = 30_000;
const STOP_PATIENCE_MS = 5000;

export const isRunning = async (dataDir: string): Promise<boolean> => (await probeMonitor(dataDir)) !== 'down';

/** Resolves with whether a monitor runs. */
export async function startNow(dataDir: string): Promise<boolean> {
  allowNextStart(dataDir);
  if (await isRunning(dataDir)) return true;
  const child = startInBackground(dataDir);
  const deadline = Date.now() + START_PATIENCE_MS;
  while (child.exitCode === null && Date.now() < deadline && !(await isRunning(dataDir))) await sleep(LOOK_EVERY_MS);
  return await isRunning(dataDir);
}

/** Resolves with whether none runs now. The app, the service and a daemon at a terminal are not ended by this. */
export async function stopNow(dataDir: string): Promise<boolean> {
  noteQuit(dataDir);
  const deadline = Date.now() + STOP_PATIENCE_MS;
  while (Date.now() < deadline && (await isRunning(dataDir))) await sleep(LOOK_EVERY_MS);
  return !(await isRunning(dataDir));
}
