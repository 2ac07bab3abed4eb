import path from 'node:path';
import { digest } from '../keys.ts';

export const AGENT_ID = 'gemini';

export const configDir = (home: string, env: NodeJS.ProcessEnv): string =>
  path.join(env.GEMINI_CLI_HOME || home, '.gemini');

export const FILES_START = '--- Content from referenced files ---';

/** A hook's output, which the client can put in front of a prompt. */
export const LEADING_HOOK_OUTPUT = /^\s*<hook_context>(.*?)<\/hook_context>/s;

/**
 * `SessionRef.opening` for the first prompt: all that the wire, hooks and transcript share. A hook is given the prompt
 * with what the client added to it, so that is left out.
 */
export function openingOf(firstPrompt: string): string {
  const [typed = ''] = firstPrompt.replace(LEADING_HOOK_OUTPUT, '').split(FILES_START, 1);
  return digest(typed.trim());
}
