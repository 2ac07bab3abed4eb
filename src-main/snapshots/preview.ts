// What a person is shown before an undo. It leaves the store, so its secrets are masked.
import { isUtf8 } from 'node:buffer';
import { readFile, readlink } from 'node:fs/promises';
import path from 'node:path';
import { structuredPatch } from 'diff';
import { byteSize, isRestorable, type UndoPreviewRow } from '../../src-shared/snapshots.ts';
import { maskAlone } from '../engine/index.ts';
import { PERMISSIONS } from './copy.ts';
import type { StoredSnapshot } from './store.ts';
import { hasContent, planUndo, rowOf, type UndoStep } from './undo-plan.ts';

type Difference = Pick<UndoPreviewRow, 'notes' | 'diff'>;

const MAX_TEXT_BYTES = 256 * 1024;
const MAX_CHANGED_LINES = 1000;
const MAX_SHOWN_LINES = 200;
const MAX_LINE_LENGTH = 500;
/** Files after this many get no diff, since the monitor makes them on the thread that carries the agent's traffic. */
const MAX_DIFFS = 100;
/** Text is masked this far past what is shown, so that a secret which the cut divides is still known by its shape. */
const MASKED_BEYOND = 100;

const isText = (bytes: Buffer): boolean => !bytes.includes(0) && isUtf8(bytes);

function textDifference(file: string, now: string, saved: string): Difference {
  if (now.replaceAll('\r\n', '\n') === saved.replaceAll('\r\n', '\n')) {
    return { notes: [saved === '' ? 'An empty file.' : 'Only its line endings differ.'], diff: '' };
  }
  const maxEditLength = now === '' || saved === '' ? Infinity : MAX_CHANGED_LINES;
  const patch = structuredPatch(file, file, now, saved, '', '', { context: 3, stripTrailingCr: true, maxEditLength });
  if (!patch) return { notes: [`More than ${MAX_CHANGED_LINES} lines differ.`], diff: '' };
  const hunks = patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldLines && oldStart},${oldLines} +${newLines && newStart},${newLines} @@`,
    ...lines,
  ]);
  // The header tells the masking which file the lines are from, as in any diff that an agent reads.
  const header = [`--- ${path.basename(file)}`, `+++ ${path.basename(file)}`].map((line) => line.replaceAll('\n', ' '));
  const lines = maskAlone({ text: [...header, ...hunks.slice(0, MAX_SHOWN_LINES + MASKED_BEYOND)].join('\n') })
    .text.split('\n')
    .slice(header.length);
  const shown = lines
    .slice(0, MAX_SHOWN_LINES)
    .map((line) => (line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH).toWellFormed()}…` : line));
  const notes = hunks.length > MAX_SHOWN_LINES ? [`Only the start of the diff's ${hunks.length} lines is shown.`] : [];
  return { notes, diff: shown.join('\n') };
}

async function contentDifference(
  { path: file, entry, found }: UndoStep,
  folder: string,
  mayDiff: boolean,
): Promise<Difference> {
  const only = (...notes: string[]): Difference => ({ notes, diff: '' });
  if (entry.kind === 'folder' || (found && (await hasContent(file, found, entry)))) return only();
  if (entry.kind === 'symlink') return only(`A symbolic link to ${entry.target}.`);
  const sizes = `${byteSize(entry.size)}${found?.isFile() ? `, in place of ${byteSize(found.size)}` : ''}`;
  if (!mayDiff) return only(`A file of ${sizes}.`);
  if (Math.max(entry.size, found?.size ?? 0) > MAX_TEXT_BYTES) return only(`A large file of ${sizes}.`);
  const saved = await readFile(path.join(folder, entry.sha256));
  const now = found?.isFile() ? await readFile(file) : Buffer.alloc(0);
  return isText(saved) && isText(now)
    ? textDifference(file, now.toString(), saved.toString())
    : only(`A binary file of ${sizes}.`);
}

async function otherNotes({ path: file, entry, found }: UndoStep): Promise<string[]> {
  const notes = entry.source === undefined ? [] : [`The version from git's ${entry.source}.`];
  if (found?.isSymbolicLink()) notes.push(`It replaces a symbolic link to ${await readlink(file)}.`);
  else if (found && entry.kind === 'symlink') notes.push(`It replaces a file of ${byteSize(found.size)}.`);
  else if (found && entry.kind !== 'symlink' && entry.mode !== (found.mode & PERMISSIONS)) {
    notes.push(`Its mode goes back from ${(found.mode & PERMISSIONS).toString(8)} to ${entry.mode.toString(8)}.`);
  }
  return notes;
}

export async function previewUndo(snapshot: StoredSnapshot, paths?: readonly string[]): Promise<UndoPreviewRow[]> {
  const rows: UndoPreviewRow[] = [];
  let diffs = 0;
  for (const step of await planUndo(snapshot, paths)) {
    if (isRestorable(step)) {
      const mayDiff = step.kind === 'file' && diffs++ < MAX_DIFFS;
      const { notes, diff } = await contentDifference(step, snapshot.folder, mayDiff);
      rows.push({ ...rowOf(step), notes: [...(await otherNotes(step)), ...notes], diff });
    } else rows.push({ ...rowOf(step), notes: [], diff: '' });
  }
  return rows;
}
