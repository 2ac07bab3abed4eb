import { readFileSync } from 'node:fs';
import path from 'node:path';
import { type JsonObject, listOf, objectOf, parseJson, stringOf } from '../json.ts';
import { newestFirst } from '../transcript-tail.ts';
import { transcripts } from './transcript.ts';

/** From a prompt's being typed to its record in the transcript. Hooks and the choice of a model come between. */
const SUBMITTING_MS = 15_000;

/**
 * Whether the turn was typed into the terminal interface. Without that, Gemini CLI waits forever for the answer to a
 * prompt that it never shows. It does not tell its hooks, but only the interface keeps a history of what was typed.
 */
export function reachesPerson({ session_id, transcript_path }: JsonObject): boolean {
  const transcript = stringOf(transcript_path);
  if (!transcript) return false;
  const history = listOf(parseJson(readFileSync(path.resolve(transcript, '../../logs.json'), 'utf8'))).map(objectOf);
  const typedAt = stringOf(history.findLast(({ sessionId }) => sessionId === session_id)?.timestamp);
  const turn = newestFirst(transcript, transcripts).find(({ body }) => body.kind === 'user_prompt');
  return Math.abs(Date.parse(turn?.timestamp ?? '') - Date.parse(typedAt ?? '')) < SUBMITTING_MS;
}
