import { setImmediate } from 'node:timers/promises';
import type { ImportProgress } from '../../../src-shared/monitor-api.ts';
import { walk } from './walk.ts';

const RECENT_MS = 30 * 24 * 3_600_000;
const MAX_FILES = 500;
const FILES_PER_TURN = 200;

export interface Archive {
  root: string;
  /** Resolves when the file has been read to its end. */
  read(file: string): Promise<void>;
}

export interface Backlog {
  /** When the first import ended. Every file that has changed since then is read, with no limit on age or number. */
  since: number;
  /** Whether a file has been read before, and so is carried on from its cursor. */
  isKnown(file: string): boolean;
}

interface Recent {
  file: string;
  archive: Archive;
  changedAt: number;
  isMissed: boolean;
}

async function unreadFiles(archives: Archive[], backlog: Backlog, now: number): Promise<Recent[]> {
  const recent: Recent[] = [];
  let looked = 0;
  for (const archive of archives) {
    const changedAt = new Map<string, number>();
    for (const found of walk(archive.root, (name) => name.endsWith('.jsonl'))) {
      if (++looked % FILES_PER_TURN === 0) await setImmediate();
      if (found.type !== 'file') continue;
      const isMissed = found.stats.mtimeMs >= backlog.since;
      if (!isMissed && now - found.stats.mtimeMs > RECENT_MS) continue;
      // A subagent's file is given its session's time, so that it is sorted just after that session.
      const owner = changedAt.get(`${found.path.replace(/[\\/]subagents[\\/].*$/, '')}.jsonl`);
      changedAt.set(found.path, found.stats.mtimeMs);
      recent.push({ file: found.path, archive, changedAt: owner ?? found.stats.mtimeMs, isMissed });
    }
  }
  return recent
    .sort((a, b) => b.changedAt - a.changedAt)
    .filter(({ file, isMissed }, rank) => (isMissed || rank < MAX_FILES) && !backlog.isKnown(file));
}

/** Reads the last 30 days of transcripts and all that were missed, newest first. Resolves with whether it got to the end. */
export async function importHistory(
  archives: Archive[],
  backlog: Backlog,
  signal: AbortSignal,
  onProgress: (progress: ImportProgress) => void,
): Promise<boolean> {
  const files = await unreadFiles(archives, backlog, Date.now());
  for (const [done, { file, archive }] of files.entries()) {
    if (signal.aborted) return false;
    onProgress({ done, total: files.length });
    await archive.read(file);
  }
  return !signal.aborted;
}
