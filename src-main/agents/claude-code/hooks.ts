import type { Observation, SessionRef } from '../../../src-shared/observations.ts';
import { observeBlock } from '../blocks.ts';
import {
  addedContext,
  callResult,
  deliveryOf,
  endings,
  type HookFormat,
  permission,
  preToolUseFormat,
  required,
  sessionStart,
  textIn,
  textsOfTurn,
  type Words,
} from '../hook-format.ts';
import { type JsonObject, stringOf } from '../json.ts';
import { decisionKey } from '../keys.ts';
import { AGENT_ID } from './identity.ts';
import { reachesPerson } from './prompt-audience.ts';
import { replacedOutput, resultText } from './tool-output.ts';
import { transcripts } from './transcript.ts';
import { UserTextReader } from './user-text.ts';

function observe(input: JsonObject, session: SessionRef): Observation[] {
  const callId = (): string => required(input, 'tool_use_id');
  switch (required(input, 'hook_event_name')) {
    case 'SessionStart':
      return [sessionStart(session)];
    case 'UserPromptSubmit': {
      const author = stringOf(input.agent_id) ? 'parent_agent' : 'user';
      return textsOfTurn(
        new UserTextReader().read(stringOf(input.prompt) ?? '', author),
        input.prompt_id ?? deliveryOf(input),
      );
    }
    case 'PreToolUse': {
      // A call without an id is still judged.
      const id = stringOf(input.tool_use_id) ?? deliveryOf(input);
      return observeBlock({
        type: 'call',
        message: 0,
        id,
        name: required(input, 'tool_name'),
        input: input.tool_input ?? {},
      });
    }
    case 'PostToolUse':
      return [callResult(callId(), resultText(input), false)];
    case 'PostToolUseFailure':
      return [callResult(callId(), textIn(input.error), true)];
    case 'PermissionDenied': {
      const body = {
        kind: 'classifier_decision',
        call_id: callId(),
        flagged: true,
        reason: stringOf(input.reason),
      } as const;
      return [{ key: decisionKey(body.call_id), body }];
    }
    default:
      return endings(input);
  }
}

const withhold = ({ forModel, forPerson }: Words, input: JsonObject): JsonObject => ({
  hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput: replacedOutput(input, forModel) },
  systemMessage: forPerson,
});

const format = preToolUseFormat(AGENT_ID, observe, withhold);

export const hooks: HookFormat = {
  ...format,
  answers(input) {
    // The report of a subagent in the background comes as a prompt, which a hook can add to and cannot replace.
    if (input.hook_event_name === 'UserPromptSubmit') return { warn: addedContext(input) };
    if (input.hook_event_name !== 'PreToolUse') return format.answers(input);
    return {
      ...format.answers(input),
      ask: { reachesPerson: () => reachesPerson(input), answer: (question) => permission('ask', question) },
      approve: permission('allow', 'You approved this call in Ember.'),
    };
  },
  firesFor: () => true,
  transcripts,
};
