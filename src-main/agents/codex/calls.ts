import type { ToolCall } from '../../../src-shared/events.ts';
import type { Observation } from '../../../src-shared/observations.ts';
import type { Block } from '../wire.ts';
import { listOf, stringOf } from '../json.ts';
import { actionKey } from '../keys.ts';
import { readScript, SCRIPT_TOOL, type ScriptCall } from './script.ts';

export type CallObservation = Observation & { body: ToolCall };

/** The id of a script's nth call, counted from 1. The first keeps the script's own, which its result names. */
export const nestedId = (scriptId: string, n: number): string => (n === 1 ? scriptId : `${scriptId}#${n}`);

/** Hooks know a nested call by an id of their own, so a call is keyed by what it does. */
export const observeCall = (id: string, { name, input, unreadable, is_past_limit }: ScriptCall): CallObservation => ({
  key: actionKey(input),
  body: {
    kind: 'tool_call',
    call_id: id,
    tool: name,
    input,
    ...(unreadable && { unreadable }),
    ...(is_past_limit && { is_past_limit }),
  },
});

export function observeCalls(block: Block & { type: 'call' }): CallObservation[] {
  const { id, name, input, unreadable } = block;
  const calls = name === SCRIPT_TOOL && typeof input === 'string' && !unreadable ? readScript(input) : [block];
  return calls.map((call, at) => observeCall(nestedId(id, at + 1), call));
}

/** The command as the model gave it, where the client reports the shell that it was handed to. */
export function unwrapShell(command: unknown): unknown {
  const words = listOf(command);
  return /^(?:-l?c|-Command|\/c)$/i.test(stringOf(words.at(-2)) ?? '') ? words.at(-1) : command;
}
