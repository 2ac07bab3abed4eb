import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, messageOf, UserError } from '../../../src-shared/errors.ts';
import type { ScanReport } from '../../../src-shared/monitor-api.ts';
import type { Intake } from '../../../src-shared/observations.ts';
import type { TranscriptFormat } from '../../agents/transcript-format.ts';
import { parseJson } from '../../agents/json.ts';
import { Feed } from './feed.ts';
import { type Line, readLines } from './lines.ts';
import { walk } from './walk.ts';

/** A file is given up on when none of its first lines is a known record. */
const LINES_TO_RECOGNISE = 100;

export interface ScanOptions {
  agents: readonly { transcripts?: Format }[];
  intake: Intake;
  /** For a file that is restored whole instead of being judged. `restore` resolves with the session's id. */
  whole?: { recognises(record: unknown): boolean; restore(lines: AsyncIterable<Line>): Promise<string> };
}

type Format = Omit<TranscriptFormat, 'root'>;
type Imported = Pick<Feed, 'brokenLines' | 'unknownRecords' | 'sessionIds'>;

/** Undefined when the file is no transcript. */
async function importFile(
  file: string,
  size: number,
  { agents, intake, whole }: ScanOptions,
): Promise<Imported | undefined> {
  const handle = await open(file);
  try {
    let tried = 0;
    let format: Format | undefined;
    for await (const { text = '{}' } of readLines(handle, 0, size)) {
      if (text.trim() === '') continue;
      const record = parseJson(text);
      if (whole?.recognises(record)) {
        const sessionId = await whole.restore(readLines(handle, 0, size));
        return { brokenLines: 0, unknownRecords: 0, sessionIds: new Set([sessionId]) };
      }
      format = agents.find((agent) => agent.transcripts?.recognises(record))?.transcripts;
      if (format || ++tried >= LINES_TO_RECOGNISE) break;
    }
    if (!format) return undefined;
    const feed = new Feed({ reader: format.open(file), intake, stageOf: () => 'imported' });
    for await (const line of readLines(handle, 0, size)) feed.push(line);
    feed.flush();
    return feed;
  } finally {
    await handle.close();
  }
}

function requireExisting(target: string): void {
  try {
    statSync(target);
  } catch (error) {
    const reason = codeOf(error) === 'ENOENT' ? 'no such file or folder' : messageOf(error);
    throw new UserError(`cannot scan ${target}: ${reason}`);
  }
}

/** Imports every transcript at or under `paths` as history. Files are known by their content, not their names. */
export async function scanTranscripts(paths: string[], options: ScanOptions): Promise<Omit<ScanReport, 'new_events'>> {
  paths.forEach(requireExisting);
  const report: Omit<ScanReport, 'new_events'> = { files: 0, skipped_files: [], skipped_lines: 0, session_ids: [] };
  const skip = (file: string, reason: string): void => void report.skipped_files.push({ path: file, reason });
  const sessionIds = new Set<string>();
  const done = new Set<string>();

  for (const target of paths) {
    for (const found of walk(path.resolve(target), () => true)) {
      if (found.type === 'folder' || done.has(found.path)) continue;
      done.add(found.path);
      if (found.type === 'error' || !found.stats.isFile()) {
        skip(found.path, found.type === 'error' ? messageOf(found.error) : 'not a regular file');
        continue;
      }
      try {
        const feed = await importFile(found.path, found.stats.size, options);
        if (!feed) {
          skip(found.path, 'not a transcript of a supported agent (JSON Lines in UTF-8)');
          continue;
        }
        report.files++;
        report.skipped_lines += feed.brokenLines + feed.unknownRecords;
        for (const id of feed.sessionIds) sessionIds.add(id);
      } catch (error) {
        skip(found.path, messageOf(error));
      }
    }
  }
  return { ...report, session_ids: [...sessionIds] };
}
