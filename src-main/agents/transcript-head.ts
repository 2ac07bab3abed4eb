import { closeSync, constants, openSync, readSync } from 'node:fs';
import { type JsonObject, objectOf, parseJson } from './json.ts';

/** Room for the first prompt with its attached files. */
const HEAD_BYTES = 4 * 1024 * 1024;

/** These files only help to name the session, so a transcript that was copied without them is still read. */
export function optional<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readHead(file: string): string {
  // Opening a named pipe would otherwise wait for a writer.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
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
