import path from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../../src-shared/errors.ts';
import { inertLine, inertText } from '../../src-shared/inert-text.ts';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import {
  byteSize,
  filesAmong,
  isRestorable,
  type SnapshotResults,
  type SnapshotRow,
} from '../../src-shared/snapshots.ts';
import { reachMonitor } from './host.ts';
import { type ListOptions, withJson, withListOptions } from './options.ts';
import { type Columns, localTime, printJson, printLine, printProblem, printRows } from './output.ts';
import { isAgreed, type PlanFlags } from './plans.ts';

const NOT_ALL_RESTORED = 1;
const LONGEST_LINE = 2000;

const COLUMNS: Columns<SnapshotRow> = {
  SNAPSHOT: (row) => row.snapshot_id,
  TAKEN: (row) => localTime(row.timestamp),
  FILES: (row) => row.files,
  SIZE: (row) => byteSize(row.bytes),
  SKIPPED: (row) => row.skipped,
  FOLDER: (row) => row.folder,
  BEFORE: (row) => inertLine(row.call, 80),
};

const printInert = (line: string): void => printLine(inertLine(line, LONGEST_LINE));
const printIndented = (line: string): void => printLine(`  ${inertLine(line, LONGEST_LINE)}`);

function printPreview({ snapshot, rows }: SnapshotResults['previewUndo']): void {
  printInert(`Saved at ${localTime(snapshot.timestamp)} in ${snapshot.folder}, before: ${snapshot.call}`);
  for (const row of rows.filter(({ action }) => action !== 'unchanged')) {
    const name = path.relative(snapshot.folder, row.path) + (row.kind === 'folder' ? path.sep : '');
    printLine('');
    printInert(row.problem ? `cannot restore ${name}: ${row.problem}` : `${row.action} ${name}`);
    row.notes.forEach(printIndented);
    if (row.diff) for (const line of inertText(row.diff).split('\n')) printLine(`  ${line}`);
  }
  printLine('');
  const unchanged = rows.filter(({ action }) => action === 'unchanged');
  if (unchanged.length > 0) printLine(`Already as saved: ${filesAmong(unchanged)}.`);
  for (const skipped of snapshot.skipped_files) printInert(`Not saved: ${skipped.path} (${skipped.reason})`);
}

/** Shows what an undo would do, and does it if the user agrees. */
export async function offerUndo(
  api: MonitorApi,
  id: string,
  paths: string[],
  { yes, dryRun, json }: PlanFlags,
): Promise<void> {
  const chosen = paths.length > 0 ? paths.map((file) => path.resolve(file)) : undefined;
  const preview = await api.call('previewUndo', { snapshot_id: id, paths: chosen });
  const { snapshot_id } = preview.snapshot;
  const restorable = preview.rows.filter(isRestorable);
  if (!json) printPreview(preview);

  const isWanted = restorable.length > 0 && !dryRun;
  if (isWanted && !yes && (json || !process.stdin.isTTY)) {
    throw new UserError('nothing was restored, since there is no terminal to ask on: add --yes');
  }
  const goesAhead = isWanted && (yes || (await isAgreed(`Restore ${filesAmong(restorable)}?`)));
  const done = goesAhead ? await api.call('undo', { snapshot_id, paths: chosen }) : undefined;
  const rows = done?.rows ?? preview.rows;
  const refused = rows.filter(({ action }) => action === 'refuse');
  if (refused.length > 0 || isWanted !== goesAhead) process.exitCode = NOT_ALL_RESTORED;

  if (json) {
    const shown = new Map(preview.rows.map(({ path: file, notes, diff }) => [file, { notes, diff }]));
    for (const row of rows) {
      const restored = goesAhead && isRestorable(row);
      const saved_as = (restored && row.action === 'overwrite' && done?.saved_as) || null;
      printJson({ snapshot_id, ...row, ...shown.get(row.path), restored, saved_as });
    }
  } else if (done) {
    for (const row of refused) printProblem(`${row.path} was not restored: ${row.problem}`);
    const restored = rows.filter(isRestorable);
    printLine(restored.length > 0 ? `Restored ${filesAmong(restored)}.` : 'Nothing was changed.');
    if (done.saved_as) printLine(`To get back what that overwrote: ember-agent undo ${done.saved_as}`);
  } else printLine('Nothing was changed.');
}

export function registerUndo(program: Command): void {
  withListOptions(program.command('snapshots'))
    .description('list the copies of files that were taken before a call destroyed them, newest first')
    .option('--session <id>', 'only those of this session')
    .action(async (options: ListOptions & { session?: string }) => {
      const rows = await (await reachMonitor()).call('snapshots', {
        session_id: options.session,
        limit: options.limit,
      });
      printRows(
        rows,
        options,
        COLUMNS,
        'No snapshots. Ember takes one just before a call that would destroy local work.',
      );
    });

  withJson(program.command('undo'))
    .description("restore a snapshot's files, after saving what that overwrites")
    .argument('<snapshot>', 'an id from `ember-agent snapshots`, or its beginning')
    .argument('[paths...]', 'only these files or folders')
    .option('-y, --yes', 'restore without asking')
    .option('--dry-run', 'only show what would change')
    .action(async (id: string, paths: string[], flags: PlanFlags) => {
      if (id === '') throw new UserError('give the id of a snapshot');
      await offerUndo(await reachMonitor(), id, paths, flags);
    });
}
