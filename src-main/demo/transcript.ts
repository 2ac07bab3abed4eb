import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import path from 'node:path';

export const transcriptsDirOf = (home: string): string => path.join(home, '.claude', 'projects');

/** Returns a function that appends a record to a transcript laid out as Claude Code's. */
export function openTranscript(home: string, cwd: string, sessionId: string): (record: object) => void {
  const dir = path.join(transcriptsDirOf(home), cwd.replace(/[^A-Za-z0-9]/g, '-'));
  mkdirSync(dir, { recursive: true });
  let parentUuid: string | null = null;
  return (record) => {
    const uuid = randomUUID();
    const header = { uuid, parentUuid, sessionId, cwd, isSidechain: false, timestamp: new Date().toISOString() };
    appendFileSync(path.join(dir, `${sessionId}.jsonl`), `${JSON.stringify({ ...header, ...record })}\n`);
    parentUuid = uuid;
  };
}
