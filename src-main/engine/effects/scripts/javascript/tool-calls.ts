// JavaScript whose only way to act is to call an agent's tools, as `tools.name(input)`.
import type { AnyNode, Program } from 'acorn';
import { changingNames } from './names.ts';
import { parseModule } from './parse.ts';
import { ScriptState } from './state.ts';
import { toInput, TooComplex } from './values.ts';
import { ScriptWalk } from './walk.ts';

const MAX_CALLS = 100;
const MAX_PASSES = 8;

/** Why a script may make more calls than were found. */
export interface ScriptProblem {
  unreadable: string;
  is_past_limit?: boolean;
}

const TOO_COMPLEX: ScriptProblem = {
  unreadable: 'the script is too long or too complex to follow',
  is_past_limit: true,
};
const TOO_MANY_CALLS: ScriptProblem = {
  unreadable: `the script makes more than ${MAX_CALLS} calls`,
  is_past_limit: true,
};

export interface ScriptedCall {
  /** Undefined when it is computed at run time. */
  name: string | undefined;
  input: unknown;
  /** The top-level fields of the input that are partly computed. Undefined stands for the input as a whole. */
  computed: Set<string | undefined>;
}

const isOverload = (error: unknown): boolean => error instanceof TooComplex || error instanceof RangeError;

/** A change to a list or an object also bears on the code before it, so passes repeat until none finds a new one. */
function follow(program: Program): { state: ScriptState; problem?: ScriptProblem } {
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

export function toolCallsIn(source: string): { calls: ScriptedCall[]; problem?: ScriptProblem } {
  const calls: ScriptedCall[] = [];
  try {
    const program = parseModule(source);
    if (!program) return { calls, problem: { unreadable: 'the script is not valid JavaScript' } };
    const { state, problem } = follow(program);
    // A fresh count of steps, so that the calls found before a pass gave up are still judged.
    const { tick } = new ScriptState(new Set(), new Set());
    for (const { name, argument } of state.calls.slice(0, MAX_CALLS)) {
      const computed: ScriptedCall['computed'] = new Set();
      calls.push({ name, input: toInput(argument, (field) => computed.add(field), tick) ?? {}, computed });
    }
    return { calls, problem: state.calls.length > MAX_CALLS ? TOO_MANY_CALLS : problem };
  } catch (error) {
    if (!isOverload(error)) throw error;
    return { calls, problem: TOO_COMPLEX };
  }
}
