import { readFileSync } from 'node:fs';
import { type JsonObject, objectOf, parseJson, stringOf } from '../json.ts';

/**
 * Whether the session has its terminal interface open. Without one, and in a background subagent, Qwen Code denies a
 * call that it is to ask about. It does not tell its hooks, but only the interface notes its process beside the transcript.
 */
export function reachesPerson({ transcript_path, agent_id }: JsonObject): boolean {
  const transcript = stringOf(transcript_path);
  if (!transcript || agent_id !== undefined) return false;
  const { pid } = objectOf(parseJson(readFileSync(transcript.replace(/\.jsonl$/, '.runtime.json'), 'utf8')));
  // The note outlasts the interface. Signal 0 sends nothing, and throws if the process has ended.
  return typeof pid === 'number' && pid > 0 && process.kill(pid, 0);
}
