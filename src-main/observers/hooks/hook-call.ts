import { UserError } from '../../../src-shared/errors.ts';
import { inertLine } from '../../../src-shared/inert-text.ts';
import type { Intake, Observation, Source } from '../../../src-shared/observations.ts';
import type { HookFormat } from '../../agents/hook-format.ts';
import { HOOK_FORMATS } from '../../agents/hook-formats.ts';
import { isObject, type JsonObject, parseJson } from '../../agents/json.ts';

/** One run of a hook, read. */
export interface HookCall {
  format: HookFormat;
  input: JsonObject;
  source: Source;
  observations: Observation[];
}

/** Throws a `UserError` that names what is wrong with the input, and never quotes it. */
export function readHookCall(agent: string, bytes: Uint8Array): HookCall {
  const format = HOOK_FORMATS.get(agent);
  if (!format) {
    throw new UserError(
      `there are no hooks for "${inertLine(agent, 40)}": expected ${[...HOOK_FORMATS.keys()].join(', ')}`,
    );
  }
  const input = parseJson(new TextDecoder().decode(bytes));
  if (!isObject(input)) throw new UserError("the hook's input is not a JSON object");
  const { session, observations } = format.read(input);
  const stage = observations.some(({ body }) => body.kind === 'tool_call') ? 'pending' : 'past';
  return { format, input, source: { session, observer: 'hook', stage }, observations };
}

/** The answer for the agent. No objection is no answer, which leaves the agent's own permission prompts as they are. */
export function answerOf({ format, input }: HookCall, notice: string | undefined): string {
  const answer = notice === undefined ? format.pass?.(input) : format.deny(notice);
  return answer ? JSON.stringify(answer) : '';
}

/** Submits what the hook saw, and returns the notice if its call is stopped. What follows a stop never happens. */
export function submitHookCall({ source, observations }: HookCall, intake: Intake): string | undefined {
  for (const observation of observations) {
    const stage = observation.body.kind === 'tool_call' ? source.stage : 'past';
    const { action, notice } = intake.submit({ ...source, stage }, observation);
    if (action === 'deny') return notice;
  }
  return undefined;
}
