import { rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { digest } from '../agents/keys.ts';

const PLAIN_NAME = /^\w[\w.-]{0,119}$/;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

/** A session's id is the client's to choose. Only a plain one is a file's name; no plain one has a `~`. */
export function graphFileOf(dataDir: string, sessionId: string): string {
  const isPlain = PLAIN_NAME.test(sessionId) && !WINDOWS_DEVICE.test(sessionId);
  const name = isPlain ? sessionId : `${sessionId.replace(/\W/g, '_').slice(0, 40)}~${digest(sessionId)}`;
  return path.join(dataDir, 'sessions', `${name}.jsonl`);
}

export function graphFileBytes(dataDir: string, sessionId: string): number {
  try {
    return statSync(graphFileOf(dataDir, sessionId)).size;
  } catch {
    // Most sessions have none.
    return 0;
  }
}

export const removeGraphFile = (dataDir: string, sessionId: string): void =>
  rmSync(graphFileOf(dataDir, sessionId), { force: true });
