import { inventory as claudeCode } from './claude-code/inventory.ts';
import { inventory as codex } from './codex/inventory.ts';
import { inventory as cursor } from './cursor/inventory.ts';
import { inventory as gemini } from './gemini/inventory.ts';
import type { Inventory } from './inventory.ts';
import { inventory as opencode } from './opencode/inventory.ts';

/** By the agent's id. */
export const INVENTORIES: ReadonlyMap<string, Inventory> = new Map(
  Object.entries({ 'claude-code': claudeCode, codex, gemini, opencode, cursor }),
);
