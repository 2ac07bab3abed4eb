import path from 'node:path';
import type { Observation } from '../../../src-shared/observations.ts';
import type { TranscriptFormat } from '../../agents/transcript-format.ts';
import { newestFirst } from '../../agents/transcript-tail.ts';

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
