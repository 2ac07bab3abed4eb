import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import type { Observation } from '../../src-shared/observations.ts';
import { parseJson } from './json.ts';
import type { TranscriptFormat } from './transcript-format.ts';

const TAIL_BYTES = 512 * 1024;

/** The lines at the end of a file. The first may be cut short, and is then no JSON. */
function tailOf(file: string): string[] {
  // Opening a named pipe would otherwise wait for a writer.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(descriptor);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    const length = readSync(descriptor, tail, 0, tail.length, size - tail.length);
    return new TextDecoder().decode(tail.subarray(0, length)).split('\n');
  } finally {
    closeSync(descriptor);
  }
}

/** What the end of a transcript holds. Throws if the file cannot be read. */
export function* newestFirst(file: string, format: TranscriptFormat): Generator<Observation> {
  const lines = tailOf(file);
  const reader = format.open(file);
  for (const line of lines.reverse()) {
    yield* (reader.read(parseJson(line)) ?? []).map(({ observation }) => observation).reverse();
  }
}
