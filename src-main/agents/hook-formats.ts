import { hooks as claudeCode } from './claude-code/hooks.ts';
import { hooks as codex } from './codex/hooks.ts';
import { hooks as cursor } from './cursor/hooks.ts';
import { hooks as gemini } from './gemini/hooks.ts';
import type { HookFormat } from './hook-format.ts';

/** By the name that `ember-agent hook` is given. */
export const HOOK_FORMATS: ReadonlyMap<string, HookFormat> = new Map([
  ['claude-code', claudeCode],
  ['codex', codex],
  ['gemini', gemini],
  ['cursor', cursor],
]);
