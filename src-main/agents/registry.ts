// Every agent that Ember knows. To add one, write its folder and list its manifest here.
import type { Agent } from './agent.ts';
import { claudeCode } from './claude-code/manifest.ts';
import { claudeDesktop } from './claude-desktop/manifest.ts';
import { codex } from './codex/manifest.ts';
import { copilot } from './copilot/manifest.ts';
import { cursor } from './cursor/manifest.ts';
import { gemini } from './gemini/manifest.ts';
import { genericAgent } from './generic.ts';
import { opencode } from './opencode/manifest.ts';
import { pi } from './pi/manifest.ts';
import { qwen } from './qwen/manifest.ts';
import type { NamedWiring } from './wiring.ts';

/**
 * The proxy asks them in this order whose request it has, and `scan` whose transcript. Qwen Code's records would pass
 * for Claude Code's, so it comes first. The last recognises every request.
 */
export const AGENTS: readonly Agent[] = [
  qwen,
  claudeCode,
  opencode,
  codex,
  gemini,
  copilot,
  cursor,
  pi,
  claudeDesktop,
  genericAgent,
];

export const agentWithId = (id: string): Agent | undefined => AGENTS.find((agent) => agent.id === id);

/** The ids of the agents that have this part, for a message or a help text. */
export const idsWith = (part: keyof Agent): string[] => AGENTS.flatMap((agent) => (agent[part] ? agent.id : []));

/** Every client that `init` can change, including those that Ember watches only through their MCP servers. */
export const MCP_CLIENTS: readonly NamedWiring[] = AGENTS.flatMap(({ id, name, programs, wiring }) =>
  wiring ? { id, name, programs, ...wiring } : [],
).toSorted((one, other) => one.id.localeCompare(other.id, 'en'));

/** Those whose own calls Ember can watch. */
export const WIRINGS: readonly NamedWiring[] = MCP_CLIENTS.filter(({ hooks, proxy }) => hooks ?? proxy);
