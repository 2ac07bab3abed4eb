// Code mode: the model acts by sending JavaScript to `exec`, which calls the real tools as `tools.name(input)`.
import { type AnyNode, parse, type Program } from 'acorn';
import { changingNames } from './script-names.ts';
import { ScriptState } from './script-state.ts';
import { toInput, TooComplex } from './script-values.ts';
import { ScriptWalk } from './script-walk.ts';

export const SCRIPT_TOOL = 'exec';

const MAX_CALLS = 100;
const MAX_PASSES = 8;

type Problem = Pick<ScriptCall, 'unreadable' | 'is_past_limit'>;
const TOO_COMPLEX: Problem = { unreadable: 'the script is too long or too complex to follow', is_past_limit: true };
const TOO_MANY_CALLS: Problem = { unreadable: `the script makes more than ${MAX_CALLS} calls`, is_past_limit: true };

/** Arguments of the shell tools that do not bear on what is run. A session's id always comes from an earlier result. */
const INCIDENTAL = new Set<unknown>(['session_id', 'yield_time_ms', 'max_output_tokens', 'timeout_ms']);
const SHELL_TOOLS = new Set<unknown>(['exec_command', 'write_stdin', 'shell_command']);

export interface ScriptCall {
  name: string;
  input: unknown;
  unreadable?: string;
  is_past_limit?: boolean;
}

/** A change to a list or an object also bears on the code before it, so passes repeat until none finds a new one. */
function follow(program: Program): { state: ScriptState; problem?: Problem } {
  const names = changingNames(program);
  const changeable = new Set<AnyNode>();
  for (let pass = 1; ; pass++) {
    const state = new ScriptState(names, changeable);
    const before = changeable.size;
    try {
      new ScriptWalk(state).run(program);
      if (changeable.size === before)
        return { state, problem: state.problem ? { unreadable: state.problem } : undefined };
      if (pass === MAX_PASSES) throw new TooComplex();
    } catch (error) {
      if (!isOverload(error)) throw error;
      return { state, problem: TOO_COMPLEX };
    }
  }
}

const isOverload = (error: unknown): boolean => error instanceof TooComplex || error instanceof RangeError;

function describe({ name, argument }: ScriptState['calls'][number], tick: () => void): ScriptCall {
  let unreadable = name === undefined ? "the tool's name is computed at run time" : undefined;
  const onGap = (field?: string): void => {
    if (!SHELL_TOOLS.has(name) || !INCIDENTAL.has(field)) unreadable ??= 'an argument is computed at run time';
  };
  const input = toInput(argument, onGap, tick) ?? {};
  return { name: name ?? SCRIPT_TOOL, input, ...(unreadable && { unreadable }) };
}

/** The calls that a script may make, and never none: the script itself stands for what is not a known call. */
export function readScript(source: string): ScriptCall[] {
  const calls: ScriptCall[] = [];
  let problem: Problem | undefined;
  try {
    const { state, ...followed } = follow(
      parse(source, { ecmaVersion: 'latest', sourceType: 'module', allowReturnOutsideFunction: true }),
    );
    problem = state.calls.length > MAX_CALLS ? TOO_MANY_CALLS : followed.problem;
    // A fresh allowance, so that the calls found before a pass gave up are still judged.
    const { tick } = new ScriptState(new Set(), new Set());
    for (const call of state.calls.slice(0, MAX_CALLS)) calls.push(describe(call, tick));
  } catch (error) {
    if (!isOverload(error) && !(error instanceof SyntaxError)) throw error;
    problem = error instanceof SyntaxError ? { unreadable: 'the script is not valid JavaScript' } : TOO_COMPLEX;
  }
  if (problem || calls.length === 0) {
    calls.push({ name: SCRIPT_TOOL, input: source, ...problem });
  }
  return calls;
}
