import { closeSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import path from 'node:path';
import { type JsonObject, objectOf, parseJson } from '../json.ts';

/** Room for the first prompt with its attached files. */
const HEAD_BYTES = 4 * 1024 * 1024;

/** These files only help to name the session, so a transcript that was copied without them is still read. */
function optional<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readHead(file: string): string {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.allocUnsafe(HEAD_BYTES);
    return new TextDecoder().decode(buffer.subarray(0, readSync(descriptor, buffer)));
  } finally {
    closeSync(descriptor);
  }
}

export function* firstRecordsOf(file: string): Generator<JsonObject> {
  for (const line of optional(() => readHead(file))?.split('\n') ?? []) yield objectOf(parseJson(line));
}

/** A subagent's transcript lies in a folder named after its session, beside the session's own transcript. */
export function ownerOf(subagentFile: string): { id: string; file: string | undefined } {
  const id = path.basename(path.dirname(subagentFile));
  const chats = path.dirname(path.dirname(subagentFile));
  const name = optional(() => readdirSync(chats))?.find((each) => each.endsWith(`-${id.slice(0, 8)}.jsonl`));
  return { id, file: name && path.join(chats, name) };
}

/** The client notes a project's folder beside its `chats`. */
export function projectOf(file: string): string | undefined {
  const marker = path.join(file.replace(/[\\/]chats(?:[\\/][^\\/]+){1,2}$/, ''), '.project_root');
  return optional(() => new TextDecoder().decode(readFileSync(marker)).trim()) || undefined;
}
