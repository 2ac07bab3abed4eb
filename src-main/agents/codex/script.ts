// Code mode: the model acts by sending JavaScript to `exec`, which calls the real tools as `tools.name(input)`.
import { type ScriptedCall, toolCallsIn } from '../../engine/index.ts';

export const SCRIPT_TOOL = 'exec';

/** Arguments of the shell tools that do not bear on what is run. A session's id always comes from an earlier result. */
const INCIDENTAL = new Set<unknown>(['session_id', 'yield_time_ms', 'max_output_tokens', 'timeout_ms']);
const SHELL_TOOLS = new Set<unknown>(['exec_command', 'write_stdin', 'shell_command']);

export interface ScriptCall {
  name: string;
  input: unknown;
  unreadable?: string;
  is_past_limit?: boolean;
}

function describe({ name, input, computed }: ScriptedCall): ScriptCall {
  if (name === undefined) return { name: SCRIPT_TOOL, input, unreadable: "the tool's name is computed at run time" };
  const isComputed = computed.values().some((field) => !SHELL_TOOLS.has(name) || !INCIDENTAL.has(field));
  return { name, input, ...(isComputed && { unreadable: 'an argument is computed at run time' }) };
}

/** The calls that a script may make, and never none: the script itself stands for what is not a known call. */
export function readScript(source: string): ScriptCall[] {
  const { calls, problem } = toolCallsIn(source);
  const rest = problem || calls.length === 0 ? [{ name: SCRIPT_TOOL, input: source, ...problem }] : [];
  return [...calls.map(describe), ...rest];
}
