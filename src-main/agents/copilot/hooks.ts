import { LRUCache } from 'lru-cache';
import type { Observation, SessionRef } from '../../../src-shared/observations.ts';
import {
  type Answer,
  deliveryOf,
  type HookFormat,
  permission,
  required,
  sessionEnd,
  sessionStart,
  textIn,
  textsOfTurn,
  type Words,
} from '../hook-format.ts';
import { type JsonObject, objectOf, stringOf } from '../json.ts';
import { actionKey, digest } from '../keys.ts';
import { newestFirst } from '../transcript-tail.ts';
import { observeCall, observeResult, toolOf } from './calls.ts';
import { AGENT_ID } from './identity.ts';
import { transcripts } from './transcript.ts';
import { readUserText } from './user-text.ts';

/** A call and its result have only the caller, the tool and the arguments in common, so those make the id. */
function callIn(input: JsonObject): { id: string; tool: string; args: unknown } {
  const [name, args] = [required(input, 'tool_name'), input.tool_input ?? {}];
  // On Windows its shell is PowerShell, which hooks are told is Bash.
  const tool = toolOf(name === 'Bash' && process.platform === 'win32' ? 'powershell' : name, args);
  const parts = [stringOf(input.agent_id), tool, actionKey(args), stringOf(objectOf(args).path)];
  return { id: `hook-${digest(parts.join(' '))}`, tool, args };
}

/** The session of each subagent that has been heard from. One that another subagent started names only that one. */
const sessionsOfSubagents = new LRUCache<string, string>({ max: 1024 });

/** A subagent has a session id of its own, but its events belong to the session that the person started. */
function sessionIdOf(input: JsonObject, actor: string | undefined): string {
  const parent = stringOf(input.parent_agent_id);
  if (!actor || !parent) return required(input, 'session_id');
  const id = sessionsOfSubagents.get(parent) ?? parent;
  sessionsOfSubagents.set(actor, id);
  return id;
}

/** The hook at the end of a turn has no text, but names the transcript. */
function lastMessageIn(transcript: string): Observation[] {
  try {
    const last = newestFirst(transcript, transcripts).find(({ actor }) => actor === undefined);
    return last?.body.kind === 'model_text' ? [{ ...last, isLookedUp: true }] : [];
  } catch {
    // The session may be one that is not saved.
    return [];
  }
}

function observe(input: JsonObject, session: SessionRef, isSubagent: boolean): Observation[] {
  const occasion = deliveryOf(input);
  const result = (text: string, isError: boolean): Observation[] => {
    const { id, tool } = callIn(input);
    return [{ ...observeResult(id, tool, text, isError), sighting: `${id}@${occasion}` }];
  };
  switch (required(input, 'hook_event_name')) {
    case 'SessionStart':
      return [sessionStart(session)];
    case 'UserPromptSubmit':
      return textsOfTurn(readUserText(stringOf(input.prompt) ?? '', isSubagent ? 'parent_agent' : 'user'), occasion);
    case 'PreToolUse': {
      const { id, tool, args } = callIn(input);
      return [observeCall(id, tool, args, `${id}@${occasion}`)];
    }
    case 'PostToolUse':
      return result(textIn(objectOf(input.tool_result).text_result_for_llm), false);
    case 'PostToolUseFailure':
      return result(textIn(input.error), true);
    case 'Stop':
      return isSubagent ? [] : lastMessageIn(stringOf(input.transcript_path) ?? '');
    case 'SessionEnd':
      return isSubagent ? [] : [sessionEnd(input)];
    default:
      return [];
  }
}

/** Copilot ignores `systemMessage`. It shows the person a line of progress that comes before the answer. */
const telling =
  (answer: (forModel: string) => JsonObject) =>
  ({ forModel, forPerson }: Words): Answer => [{ type: 'progress', message: forPerson }, answer(forModel)];

const deny = telling((reason) => permission('deny', reason));
const warn = telling((additionalContext) => ({ additionalContext }));
const withhold = telling((textResultForLlm) => ({ modifiedResult: { resultType: 'success', textResultForLlm } }));

export const hooks: HookFormat = {
  read(input) {
    const actor = stringOf(input.agent_id);
    const session = { id: sessionIdOf(input, actor), agent: AGENT_ID, cwd: stringOf(input.cwd) };
    const observations = observe(input, session, actor !== undefined);
    return { session, observations: observations.map((seen) => ({ ...seen, actor, cwd: session.cwd })) };
  },
  answers({ hook_event_name: event }) {
    if (event === 'PreToolUse') return { deny };
    if (event === 'PostToolUse') return { warn, withhold };
    return event === 'PostToolUseFailure' ? { warn } : {};
  },
};
