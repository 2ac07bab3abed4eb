import { closeSync, constants, fstatSync, openSync, readSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type { Observation } from '../../../src-shared/observations.ts';
import { type JsonObject, objectOf, stringOf } from '../json.ts';
import { resultKey } from '../keys.ts';

export const MAX_SPILLED_BYTES = 1024 * 1024;
const CUT = '\n[Ember read only the first 1 MiB of this output.]';

function readStart(file: string): string | undefined {
  // Opening a named pipe would otherwise wait for a writer.
  const fd = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile()) return undefined;
    const buffer = Buffer.alloc(Math.min(stats.size, MAX_SPILLED_BYTES));
    const text = new TextDecoder().decode(buffer.subarray(0, readSync(fd, buffer)));
    return stats.size > MAX_SPILLED_BYTES ? text + CUT : text;
  } finally {
    closeSync(fd);
  }
}

/** Only the file's name is taken from the record, and no link is followed, so nothing else on disk can be named. */
function readSpilled(transcript: string, named: string): string | undefined {
  const session = transcript.replace(/[\\/]subagents[\\/].*$|\.jsonl$/, '');
  try {
    const folder = path.join(realpathSync(path.dirname(session)), path.basename(session), 'tool-results');
    const file = realpathSync(path.join(folder, path.win32.basename(named)));
    return path.dirname(file) === folder ? readStart(file) : undefined;
  } catch {
    // The client clears these files away. The preview has been judged.
    return undefined;
  }
}

/** A long result is a preview, and its whole text is in a file. The proxy never sees that, so it is its own event. */
export function spilledOutput(record: JsonObject, seen: Observation[], transcript: string): Observation[] {
  const result = seen[0]?.body;
  if (result?.kind !== 'tool_result' || result.call_id === null) return [];
  // A subagent's records name the file only in the preview.
  const named =
    stringOf(objectOf(record.toolUseResult).persistedOutputPath) ??
    /^<persisted-output>\n.*? saved to: (.+)/.exec(result.text)?.[1];
  const text = named && readSpilled(transcript, named);
  if (!text) return [];
  const body = { kind: 'tool_result', call_id: null, full_output_of: result.call_id, text } as const;
  return [{ key: `spilled:${result.call_id}`, parentKey: resultKey(result.call_id), body }];
}
