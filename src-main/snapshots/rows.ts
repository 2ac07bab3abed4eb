import path from 'node:path';
import type { SnapshotRow } from '../../src-shared/snapshots.ts';
import { bytesOf, type StoredSnapshot } from './store.ts';
import { isWithin } from './undo-plan.ts';

function commonFolder([first = '', ...others]: string[]): string {
  let folder = path.dirname(first);
  for (const file of others) {
    while (!isWithin(path.dirname(file), folder) && folder !== path.dirname(folder)) folder = path.dirname(folder);
  }
  return folder;
}

export function snapshotRowOf({
  snapshot_id,
  session_id,
  event_id,
  timestamp,
  call,
  entries,
  skipped,
}: StoredSnapshot): SnapshotRow {
  const files = entries.filter(({ kind }) => kind !== 'folder');
  return {
    snapshot_id,
    session_id,
    event_id,
    files: files.length,
    bytes: bytesOf(entries),
    skipped: skipped.length,
    timestamp,
    call,
    folder: commonFolder(entries.map((entry) => entry.path)),
    foreign_files: files.filter(({ foreign }) => foreign).length,
    whole: skipped.every(({ harmless }) => harmless),
    skipped_files: skipped,
  };
}
