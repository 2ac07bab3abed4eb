import { wiring as claudeCode } from './claude-code/wiring.ts';
import { wiring as claudeDesktop } from './claude-desktop/wiring.ts';
import { wiring as codex } from './codex/wiring.ts';
import { wiring as cursor } from './cursor/wiring.ts';
import { wiring as gemini } from './gemini/wiring.ts';
import { wiring as opencode } from './opencode/wiring.ts';
import type { Wiring } from './wiring.ts';

export const WIRINGS: readonly Wiring[] = [claudeCode, codex, gemini, opencode, cursor];

/** With those that Ember can watch only through their MCP servers. */
export const MCP_CLIENTS: readonly Wiring[] = [...WIRINGS, claudeDesktop];
