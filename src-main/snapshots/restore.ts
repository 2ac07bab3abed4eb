// Carries an undo out. Each file is written beside its place and renamed into it, so that at any moment a path holds
// either all of what it had or all of what was saved.
import { randomBytes } from 'node:crypto';
import type { Stats } from 'node:fs';
import { chmod, mkdir, readdir, rename, rm, symlink } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, messageOf } from '../../src-shared/errors.ts';
import { isRestorable, type UndoResult } from '../../src-shared/snapshots.ts';
import { OWNER_ONLY_FOLDER } from '../settings/data-dir.ts';
import { chunksOf, writeDigested } from './blobs.ts';
import { mapSideBySide } from './side-by-side.ts';
import type { SnapshotStore, StoredSnapshot } from './store.ts';
import { checkFoldersAbove, DAMAGED, lookAt, planUndo, rowOf, type UndoStep } from './undo-plan.ts';

/** A file that is being written, with the id of the process that writes it. */
const UNFINISHED = /^\.ember-undo-(\d+)-[0-9a-f]{12}$/;
const unfinishedName = (): string => `.ember-undo-${process.pid}-${randomBytes(6).toString('hex')}`;

function hasDied(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

async function removeLeftoversOfKilledUndo(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const pid = UNFINISHED.exec(name)?.[1];
    if (pid && hasDied(Number(pid))) await rm(path.join(folder, name), { force: true });
  }
}

const stampOf = (stats: Stats | undefined): string => [stats?.ino, stats?.size, stats?.mtimeMs].join();

async function putBack({ path: target, entry, found }: UndoStep, snapshot: StoredSnapshot): Promise<void> {
  await checkFoldersAbove(target);
  await mkdir(path.dirname(target), { recursive: true });
  if (entry.kind === 'folder') {
    if (!found) await mkdir(target, { mode: OWNER_ONLY_FOLDER });
    return;
  }
  const unfinished = path.join(path.dirname(target), unfinishedName());
  try {
    if (entry.kind === 'symlink') await symlink(entry.target, unfinished);
    else {
      const written = await writeDigested(unfinished, chunksOf(path.join(snapshot.folder, entry.sha256)), {
        // A power cut must not leave an empty file where a whole one was.
        flush: found !== undefined,
      });
      if (written.sha256 !== entry.sha256) throw new Error(DAMAGED);
      await chmod(unfinished, entry.mode);
    }
    // What was written there since the comparison is in no snapshot.
    if (stampOf(await lookAt(target)) !== stampOf(found)) throw new Error('it changed during the undo: try again');
    await rename(unfinished, target);
  } catch (error) {
    await rm(unfinished, { force: true });
    throw error;
  }
}

async function putBackFolderMode({ path: target, entry }: UndoStep): Promise<void> {
  if (entry.kind !== 'folder') return;
  await checkFoldersAbove(path.join(target, 'any'));
  await chmod(target, entry.mode);
}

function refuse(step: UndoStep, problem: string): void {
  step.action = 'refuse';
  step.problem = problem;
}

/** Restores what it can, after saving what that overwrites. A path that cannot be restored safely is left as it is. */
export async function undo(
  store: SnapshotStore,
  snapshot: StoredSnapshot,
  paths?: readonly string[],
): Promise<UndoResult> {
  const { snapshot_id, session_id } = snapshot;
  const steps = await planUndo(snapshot, paths);

  const overwriting = steps.filter(({ action }) => action === 'overwrite');
  const items = overwriting.map(({ path }) => ({ path, foreign: false }));
  const backup = await store.add({ session_id, event_id: null, call: `ember-agent undo ${snapshot_id}`, items });
  const saved = new Set(backup.entries.map(({ path }) => path));
  for (const step of overwriting.filter(({ path }) => !saved.has(path))) {
    const reason = backup.skipped.find(({ path }) => path === step.path)?.reason ?? 'it changed during the undo';
    refuse(step, `what is there now could not be saved first, because ${reason}`);
  }

  const attempt = (step: UndoStep): Promise<void> =>
    putBack(step, snapshot).catch((error: unknown) => refuse(step, messageOf(error)));
  const ofKind = (kind: UndoStep['kind']): UndoStep[] =>
    steps.filter((step) => step.kind === kind && isRestorable(step));
  for (const step of ofKind('folder')) await attempt(step);
  await mapSideBySide(ofKind('file'), attempt);
  // Links come last and one at a time, so that none appears above a file which is being written.
  for (const step of ofKind('symlink')) await attempt(step);
  for (const folder of new Set(steps.filter(isRestorable).map((step) => path.dirname(step.path)))) {
    // A leftover that cannot be removed is no reason to call the undo failed.
    await removeLeftoversOfKilledUndo(folder).catch(() => {});
  }
  // Last and deepest first, since a folder's mode may forbid writing in it.
  for (const step of ofKind('folder').reverse()) {
    await putBackFolderMode(step).catch((error: unknown) => refuse(step, messageOf(error)));
  }
  return { snapshot_id, rows: steps.map(rowOf), saved_as: backup.snapshot_id ?? null };
}
