import path from 'node:path';
import { digest } from '../keys.ts';

export const AGENT_ID = 'gemini';

export const configDir = (home: string, env: NodeJS.ProcessEnv): string =>
  path.join(env.GEMINI_CLI_HOME || home, '.gemini');

/** `SessionRef.opening` for the first prompt that the user typed: all that the wire, hooks and transcript share. */
export const openingOf = (firstPrompt: string): string => digest(firstPrompt.trim());
