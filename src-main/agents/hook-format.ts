import type { ToolCall } from '../../src-shared/events.ts';
import type { Observation, SessionRef } from '../../src-shared/observations.ts';
import { UserError } from '../../src-shared/errors.ts';
import type { TranscriptFormat } from './transcript-format.ts';
import { observeText, type TextBody } from './blocks.ts';
import { isObject, type JsonObject, stringOf } from './json.ts';
import { resultKey } from './keys.ts';

/** What one run of a hook tells. A `tool_call` in it has not run yet. */
export interface HookReport {
  session: SessionRef;
  observations: Observation[];
}

export interface Words {
  /** It names no rule and no score, since the model may be following an attacker. */
  forModel: string;
  /** What happened, why, and what to do about it. It goes only where the model does not read it. */
  forPerson: string;
}

/** A list is printed one object to a line. */
export type Answer = JsonObject | JsonObject[];

/** The answers that one run of a hook can give. Ember does only what the client has an answer for. */
export interface HookAnswers {
  /** Stops the call. */
  deny?: (words: Words) => Answer;
  /**
   * Has the client put the call to the person in its own permission prompt. Offer it only if the client runs its hook
   * for a result when the call ran and never otherwise, since that is how Ember learns of a yes.
   */
  ask?: {
    /** Whether a person is sure to see the prompt. If not, or if this throws, Ember holds or stops the call itself. */
    reachesPerson: () => boolean;
    /** The question names no rule and no score. */
    answer: (question: string) => JsonObject;
  };
  /** Lets a call that the person has just approved in Ember run, without the client's asking again. */
  approve?: JsonObject;
  /** Puts a warning beside the result. */
  warn?: (words: Words) => Answer;
  /** Gives the model a notice in place of the result. */
  withhold?: (words: Words) => Answer;
  /** For a client that needs an answer even when there is no objection. */
  pass?: JsonObject;
}

/** How one client talks to its hooks. */
export interface HookFormat {
  /** Throws a `UserError` if the input is not this client's. An unknown event has no observations. */
  read(input: JsonObject): HookReport;
  answers(input: JsonObject): HookAnswers;
  /** Whether a call that the model asks for is sure to fire a hook that tells all of it. `cwd` is the session's folder. */
  firesFor?(call: ToolCall, at: { actor: string | undefined; cwd: string | undefined }): boolean;
  /** The format of the file that the input's `transcript_path` names. */
  transcripts?: TranscriptFormat;
}

/**
 * Ember adds `ember_delivery` to the client's input, to name one run of a hook. It stands in for any id that the client
 * leaves out, so that the monitor and a hook that gave up on it report the same events.
 */
export const deliveryOf = (input: JsonObject): string => stringOf(input.ember_delivery) ?? crypto.randomUUID();

export function required(input: JsonObject, field: string): string {
  const value = stringOf(input[field]);
  if (value === undefined) throw new UserError(`the hook's input has no ${field}`);
  return value;
}

/** The text in a tool's answer: a string, a list of content blocks, or failing those every string in it. */
export function textIn(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(textIn).filter(Boolean).join('\n');
  if (!isObject(value)) return '';
  if (value.type === 'image' || value.type === 'audio' || 'inlineData' in value) return '';
  if (value.type === 'text' && typeof value.text === 'string') return value.text;
  return textIn(Object.values(value));
}

export const sessionStart = ({ agent, cwd, model }: SessionRef): Observation => ({
  key: 'start',
  body: { kind: 'session_start', agent, cwd: cwd ?? null, model },
});

/** A resumed session ends more than once, so each end has a sighting of its own. */
export const sessionEnd = (input: JsonObject): Observation => ({
  key: 'end',
  sighting: deliveryOf(input),
  body: { kind: 'session_end', reason: stringOf(input.reason) ?? 'other' },
});

export const callResult = (callId: string, text: string, isError: boolean): Observation => ({
  key: resultKey(callId),
  body: { kind: 'tool_result', call_id: callId, text, is_error: isError },
});

/** `turn` tells a text that is said again from one that is delivered again. */
export function textsOfTurn(bodies: TextBody[], turn: unknown): Observation[] {
  const occasion = stringOf(turn) ?? crypto.randomUUID();
  return bodies.map(observeText).map((seen) => ({ ...seen, sighting: `${seen.key}@${occasion}` }));
}

export function plainText(kind: 'user_prompt' | 'model_text' | 'subagent_invocation', value: unknown): TextBody[] {
  const text = stringOf(value)?.trim();
  return text ? [{ kind, text }] : [];
}

/** The end of a turn or a session, in the format below. Any other hook gives nothing. */
export function endings(input: JsonObject): Observation[] {
  if (input.hook_event_name === 'SessionEnd') return [sessionEnd(input)];
  const endsTurn = input.hook_event_name === 'Stop' || input.hook_event_name === 'SubagentStop';
  return endsTurn ? textsOfTurn(plainText('model_text', input.last_assistant_message), deliveryOf(input)) : [];
}

/** A warning in the form that Claude Code introduced, and that most clients take. */
export const addedContext =
  ({ hook_event_name }: JsonObject) =>
  ({ forModel, forPerson }: Words): JsonObject => ({
    hookSpecificOutput: { hookEventName: hook_event_name, additionalContext: forModel },
    systemMessage: forPerson,
  });

export const permission = (permissionDecision: 'allow' | 'ask' | 'deny', reason: string): JsonObject => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason: reason },
});

const permissionDenial = ({ forModel, forPerson }: Words): JsonObject => ({
  ...permission('deny', forModel),
  systemMessage: forPerson,
});

/** Claude Code's format, which others have adopted. They differ in how a result is replaced, if it can be. */
export const preToolUseFormat = (
  agent: string,
  observe: (input: JsonObject, session: SessionRef) => Observation[],
  withhold?: (words: Words, input: JsonObject) => JsonObject,
): HookFormat => ({
  read(input) {
    const [cwd, actor] = [stringOf(input.cwd), stringOf(input.agent_id)];
    const session = { id: required(input, 'session_id'), agent, cwd, model: stringOf(input.model) };
    return { session, observations: observe(input, session).map((seen) => ({ ...seen, actor, cwd })) };
  },
  answers(input) {
    switch (input.hook_event_name) {
      case 'PreToolUse':
        // Never "ask": Codex takes that for a failed hook, and runs the call.
        return { deny: permissionDenial };
      case 'PostToolUse':
        return { warn: addedContext(input), withhold: withhold && ((words) => withhold(words, input)) };
      case 'PostToolUseFailure':
        return { warn: addedContext(input) };
      default:
        return {};
    }
  },
});
