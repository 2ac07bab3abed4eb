import { UserError } from '../../../src-shared/errors.ts';
import { inertLine } from '../../../src-shared/inert-text.ts';
import {
  type FinalVerdict,
  type Intake,
  isStop,
  type Observation,
  type QueuedIntake,
  type Source,
  type Verdict,
} from '../../../src-shared/observations.ts';
import type { HookAnswers } from '../../agents/hook-format.ts';
import { isObject, parseJson, stringOf } from '../../agents/json.ts';
import { RUN_MARK } from '../../agents/launcher.ts';
import { agentWithId, idsWith } from '../../agents/registry.ts';
import { isHeld, type Soon, verdictOnAll, withoutWaiting } from '../verdicts.ts';
import { lastMessageBefore } from './last-message.ts';
import { lineForPerson, questionForPerson } from './line-for-person.ts';

const QUIET_WAIT_MS = 1000;

/** The parsed input of one run of a hook. */
export interface HookCall {
  answers: HookAnswers;
  source: Source;
  observations: Observation[];
}

/** Throws a `UserError` that names what is wrong with the input, and never quotes it. */
export function readHookCall(agent: string, bytes: Uint8Array, delivery?: string, isAttended = false): HookCall {
  const isFixedByRun = agent.endsWith(RUN_MARK);
  const format = agentWithId(isFixedByRun ? agent.slice(0, -RUN_MARK.length) : agent)?.hooks;
  if (!format) {
    throw new UserError(`there are no hooks for "${inertLine(agent, 40)}": expected ${idsWith('hooks').join(', ')}`);
  }
  const input = parseJson(new TextDecoder().decode(bytes));
  if (!isObject(input)) throw new UserError("the hook's input is not a JSON object");
  const { session, observations } = format.read({ ...input, ember_delivery: delivery });
  const calls = observations.filter(({ body }) => body.kind === 'tool_call').length;
  const stage = calls > 0 ? 'pending' : 'past';
  const prompt = observations.find(({ body }) => body.kind === 'user_prompt');
  const transcript = stringOf(input.transcript_path);
  if (prompt && transcript && format.transcripts) {
    observations.unshift(...lastMessageBefore(prompt, transcript, format.transcripts));
  }
  const answers = format.answers({ ...input, ember_attended: isAttended });
  // One prompt cannot give the reasons for several calls.
  const canPrompt = answers.ask && calls === 1 ? onceAndSafely(answers.ask.reachesPerson) : undefined;
  const isSureToSee: Source['isSureToSee'] = isFixedByRun
    ? (call, actor) => format.firesFor?.(call, { actor, cwd: session.cwd }) ?? false
    : undefined;
  return {
    answers,
    source: { session, observer: 'hook', stage, onlyWarns: !answers.withhold, canPrompt, isSureToSee },
    observations,
  };
}

/** The pipeline asks more than once and must get one answer. A file that cannot be read leaves a doubt, which is a no. */
function onceAndSafely(reachesPerson: () => boolean): () => boolean {
  let answer: boolean | undefined;
  return () => {
    try {
      return (answer ??= reachesPerson());
    } catch {
      return (answer = false);
    }
  };
}

/**
 * The answer for the agent. With no objection it is empty, which leaves the agent's own permission prompts as they are.
 */
export function answerOf({ answers }: HookCall, objection: FinalVerdict | undefined): string {
  if (objection?.promptsPerson && answers.ask) return JSON.stringify(answers.ask.answer(questionForPerson(objection)));
  if (objection?.isApproved && answers.approve) return JSON.stringify(answers.approve);
  const { action, notice: forModel = '' } = objection ?? {};
  const give = action === 'deny' || action === 'warn' || action === 'withhold' ? answers[action] : undefined;
  const answer = objection && give ? give({ forModel, forPerson: lineForPerson(objection) }) : answers.pass;
  return [answer ?? []]
    .flat()
    .map((line) => JSON.stringify(line))
    .join('\n');
}

/** Yields the observations in order, and takes each one's verdict. It ends at a stopped call, which nothing follows. */
function* submissionsOf({
  answers,
  source,
  observations,
}: HookCall): Generator<[Source, Observation], Verdict[], Verdict> {
  const verdicts: Verdict[] = [];
  for (const observation of observations) {
    const { kind } = observation.body;
    const isContent = kind === 'tool_result' || kind === 'inter_agent_message';
    const canAct = kind === 'tool_call' || (isContent && (answers.warn ?? answers.withhold));
    const verdict = yield [{ ...source, stage: canAct ? 'pending' : 'past' }, observation];
    // A result that Ember failed to judge gets the verdict of a call, but there is nothing left to stop.
    if (kind === 'tool_call' || verdict.action !== 'deny') verdicts.push(verdict);
    if (kind === 'tool_call' && isStop(verdict)) break;
  }
  return verdicts;
}

export function submitAll(call: HookCall, intake: Intake): Verdict[] {
  const submissions = submissionsOf(call);
  let next = submissions.next();
  while (!next.done) next = submissions.next(intake.submit(...next.value));
  return next.value;
}

/** The verdict that the hook must act on, if there is one. */
export const objectionIn = (verdicts: Verdict[]): FinalVerdict | undefined =>
  verdicts.map(withoutWaiting).find(({ action }) => action === 'deny' || action === 'warn' || action === 'withhold');

/** The hook at the other end, which is waiting for its answer. */
export interface Waiting {
  /** Aborted when the hook goes away. */
  signal: AbortSignal;
  /** Says that a person is deciding or a copy is slow, so that the hook does not give up and judge by itself. */
  hold(): void;
}

/**
 * Waits for the monitor's own work, such as a copy or a large scan. A hook is told to keep waiting only once that drags
 * on, so that it still judges by itself if the monitor freezes meanwhile.
 */
export async function waitQuietly<Value>(work: Soon<Value>, waiting: Waiting): Promise<Value> {
  if (!(work instanceof Promise)) return work;
  const timer = setTimeout(() => waiting.hold(), QUIET_WAIT_MS);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
  }
}

/** Waits for the verdict on held calls. */
export async function waitOut(verdicts: Verdict[], waiting: Waiting): Promise<FinalVerdict> {
  const isAsked = verdicts.some((verdict) => isHeld(verdict) && !verdict.isOnlySaving);
  if (!isAsked) return waitQuietly(verdictOnAll(verdicts, waiting.signal), waiting);
  waiting.hold();
  return verdictOnAll(verdicts, waiting.signal);
}

/** Submits what the hook saw, and waits out any hold. */
export async function submitHookCall(
  call: HookCall,
  intake: QueuedIntake,
  waiting: Waiting,
): Promise<FinalVerdict | undefined> {
  const submissions = submissionsOf(call);
  let next = submissions.next();
  while (!next.done) next = submissions.next(await waitQuietly(intake.submit(...next.value), waiting));
  const verdicts = next.value;
  if (!verdicts.some(isHeld)) return objectionIn(verdicts);
  const final = await waitOut(verdicts, waiting);
  // An approval speaks for the hook's whole call only if that is all that was judged.
  const approval = final.isApproved && verdicts.length === 1 ? final : undefined;
  return objectionIn([final, ...verdicts.filter((each) => !isHeld(each))]) ?? approval;
}
