import type { Agent } from './agent.ts';
import { claudeCode } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import { gemini } from './gemini/index.ts';
import { genericAgent } from './generic.ts';
import { opencode } from './opencode/index.ts';

/** In the order in which they are asked. The last recognises every request. */
export const AGENTS: readonly Agent[] = [claudeCode, opencode, codex, gemini, genericAgent];
