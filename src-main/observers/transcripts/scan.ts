import { type Stats, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, messageOf, UserError } from '../../../src-shared/errors.ts';
import type { ScanReport } from '../../../src-shared/monitor-api.ts';
import type { Store } from '../../store/store.ts';
import { importGraph } from '../../suite/graph-import.ts';
import { inSlices } from '../../workers/slices.ts';
import { type ImportOptions, importFiles } from './importer.ts';
import { readLines } from './lines.ts';
import { type Found, walk } from './walk.ts';

type Report = Omit<ScanReport, 'new_events'>;

const versionOf = ({ ino, size, ctimeMs }: Stats): string => [ino, size, ctimeMs].join(':');

function requireExisting(target: string): void {
  try {
    statSync(target);
  } catch (error) {
    const reason = codeOf(error) === 'ENOENT' ? 'no such file or folder' : messageOf(error);
    throw new UserError(`cannot scan ${target}: ${reason}`);
  }
}

function* everythingUnder(targets: string[]): Generator<void, Found[]> {
  const found = new Map<string, Found>();
  for (const target of targets) {
    for (const each of walk(path.resolve(target), () => true)) {
      if (!found.has(each.path)) found.set(each.path, each);
      yield;
    }
  }
  return [...found.values()];
}

async function restoreGraph(file: string, store: Store): Promise<string> {
  await using handle = await open(file);
  return await importGraph(readLines(handle, 0, (await handle.stat()).size), store);
}

/** Imports every transcript at or under `paths` as history. Files are known by their content, not their names. */
export async function scanTranscripts(paths: string[], store: Store, options: ImportOptions): Promise<Report> {
  paths.forEach(requireExisting);
  const report: Report = { files: 0, skipped_files: [], skipped_lines: 0, session_ids: [] };
  const skip = (file: string, reason: string): void => void report.skipped_files.push({ path: file, reason });
  function count(sessionIds: string[], skippedLines = 0): void {
    report.files++;
    report.skipped_lines += skippedLines;
    report.session_ids.push(...sessionIds);
  }

  const unread = new Map<string, Stats>();
  for (const found of await inSlices(everythingUnder(paths))) {
    if (found.type === 'error') skip(found.path, messageOf(found.error));
    if (found.type !== 'file') continue;
    const known = store.scanned.get(found.path);
    const isUnchanged = known?.version === versionOf(found.stats);
    if (!found.stats.isFile()) skip(found.path, 'not a regular file');
    else if (isUnchanged && known.sessionIds.every((id) => store.queries.session(id)))
      count(known.sessionIds, known.skippedLines);
    else unread.set(found.path, found.stats);
  }

  const files = [...unread].map(([file, { size }]) => ({ path: file, size }));
  for await (const outcome of importFiles(files, options)) {
    const { path: file } = outcome;
    if (outcome.is === 'skipped') skip(file, outcome.reason);
    else if (outcome.is === 'graph') {
      await restoreGraph(file, store).then(
        (id) => count([id]),
        (error: unknown) => skip(file, messageOf(error)),
      );
    } else {
      const [sessionIds, skippedLines] = [outcome.sessionIds, outcome.brokenLines + outcome.unknownRecords];
      const stats = unread.get(file);
      count(sessionIds, skippedLines);
      if (stats && !store.batch.isFailing)
        store.scanned.set(file, { version: versionOf(stats), sessionIds, skippedLines });
    }
  }
  return { ...report, session_ids: [...new Set(report.session_ids)] };
}
