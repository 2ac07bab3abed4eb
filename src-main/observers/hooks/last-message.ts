import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import type { Observation } from '../../../src-shared/observations.ts';
import type { TranscriptFormat } from '../../agents/transcript-format.ts';
import { parseJson } from '../../agents/json.ts';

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

function* newestFirst(file: string, format: TranscriptFormat): Generator<Observation> {
  const lines = tailOf(file);
  const reader = format.open(file);
  for (const line of lines.reverse()) {
    yield* (reader.read(parseJson(line)) ?? []).map(({ observation }) => observation).reverse();
  }
}

/**
 * The main agent's last message before a prompt, from the end of the client's transcript. A hook normally hears it when
 * the turn ends, but not every client has such a hook, and none fires it for a turn that the user interrupted.
 */
export function lastMessageBefore(prompt: Observation, file: string, format: TranscriptFormat): Observation[] {
  if (!path.isAbsolute(file)) return [];
  let hasPassedPrompt = false;
  try {
    for (const { key, sighting, body, actor } of newestFirst(file, format)) {
      if (actor !== undefined) continue;
      if (body.kind === 'model_text' && !body.is_summary) return [{ key, sighting, body, isLookedUp: true }];
      if (body.kind !== 'user_prompt') continue;
      // The client may have written this very prompt already. Any other means that the last turn had no message.
      if (hasPassedPrompt || key !== prompt.key) break;
      hasPassedPrompt = true;
    }
  } catch {
    // A session's first prompt comes before its transcript exists.
  }
  return [];
}
