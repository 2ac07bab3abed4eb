import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { bodyOf, type LoggedEvent } from '../../src-shared/events.ts';
import { inertJson } from '../../src-shared/inert-text.ts';
import { type Facts, Remasker } from '../engine/index.ts';
import { OWNER_ONLY_FILE } from '../settings/data-dir.ts';
import { contentHashOf } from './rows.ts';

/** The exported graphs, and the drafts of any whose writing was cut short. */
export function exportsIn(dataDir: string): string[] {
  const folder = path.join(dataDir, 'sessions');
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries
    .filter((entry) => entry.isFile() && /\.jsonl$|^\..*\.tmp$/.test(entry.name))
    .map(({ name }) => path.join(folder, name));
}

type Line = LoggedEvent & { record: string; facts?: Facts; standing?: unknown };

function remaskedLine(text: string, remasker: Remasker): string {
  try {
    const line: Line = JSON.parse(text);
    if (line.record !== 'event') return inertJson(remasker.value(line));
    const { record: _, facts: stored, standing, ...event } = line;
    const { body, facts } = remasker.event({ body: bodyOf(event), facts: stored ?? {} });
    const content_hash = contentHashOf(JSON.stringify(body));
    return inertJson({ ...line, ...body, content_hash, facts: stored && facts, standing: remasker.value(standing) });
  } catch {
    // A line that Ember did not write stays, as text.
    return remasker.value(text);
  }
}

/** Masks a graph line by line. It cannot be exported anew, because its session may have been deleted from the log. */
export function remaskExport(file: string): void {
  if (file.endsWith('.tmp')) return rmSync(file, { force: true });
  const remasker = new Remasker();
  const before = readFileSync(file, 'utf8');
  const after = before
    .split('\n')
    .map((line) => remaskedLine(line, remasker))
    .join('\n');
  if (after === before) return;
  const draft = path.join(path.dirname(file), `.${crypto.randomUUID()}.tmp`);
  writeFileSync(draft, after, { mode: OWNER_ONLY_FILE, flush: true });
  renameSync(draft, file);
}
