// What the hook command does when no monitor answers.
import { LoneJudge, type LoneOptions } from './lone-judge.ts';
import { isCallerAttended } from '../observers/hooks/caller.ts';
import { answerOf, objectionIn, readHookCall, submitAll } from '../observers/hooks/hook-call.ts';
import { startIfWanted } from '../setup/keep-started.ts';
import { strandedWarning } from '../setup/proxy-dependents.ts';

export type { LoneOptions } from './lone-judge.ts';

export async function answerAlone(
  agent: string,
  input: Uint8Array,
  options: LoneOptions,
  delivery?: string,
): Promise<string> {
  const call = readHookCall(agent, input, delivery, isCallerAttended());
  if (call.observations.length === 0) return answerOf(call, undefined);
  const objection = objectionIn(
    await new LoneJudge(options).judgeAndSave(call.source, (intake) => submitAll(call, intake)),
  );
  // Only now, since a monitor that was starting would take the log from under this verdict.
  startIfWanted(options.dataDir);
  const isStart = call.observations.some(({ body }) => body.kind === 'session_start');
  const systemMessage = isStart && strandedWarning({ ...options, env: {} }, agent);
  return systemMessage ? JSON.stringify({ systemMessage }) : answerOf(call, objection);
}

/** A denial in the agent's own format, for a hold that the monitor never ended. */
export function denialOf(agent: string, input: Uint8Array, notice: string): string {
  const { deny, pass } = readHookCall(agent, input).answers;
  const answer = deny?.({ forModel: notice, forPerson: notice }) ?? pass;
  return answer ? JSON.stringify(answer) : '';
}
