import type { Observation, SessionRef } from '../../../src-shared/observations.ts';
import { observeBlock } from '../blocks.ts';
import {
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
import { type JsonObject, objectOf, stringOf } from '../json.ts';
import { AGENT_ID } from './identity.ts';
import { reachesPerson } from './prompt-audience.ts';
import { observeResult } from './results.ts';
import { transcripts } from './transcript.ts';
import { readTurn } from './user-text.ts';

function observe(input: JsonObject, session: SessionRef): Observation[] {
  // The transcript has the model's id for a call, and not the client's.
  const id = stringOf(input.tool_call_id) ?? stringOf(input.tool_use_id) ?? deliveryOf(input);
  const { llmContent, returnDisplay: display } = objectOf(input.tool_response);
  switch (required(input, 'hook_event_name')) {
    case 'SessionStart':
      return [sessionStart(session)];
    case 'UserPromptSubmit': {
      // The event also comes after every result, and for what other hooks say. Only a typed turn has this field.
      const submitted = stringOf(input.submitted_prompt);
      if (!submitted || input.agent_id) return [];
      return textsOfTurn(readTurn(stringOf(input.prompt) ?? submitted, submitted), deliveryOf(input));
    }
    case 'PreToolUse':
      return observeBlock({
        type: 'call',
        message: 0,
        id,
        name: required(input, 'tool_name'),
        input: input.tool_input ?? {},
      });
    case 'PostToolUse':
      return observeResult({ id, tool: input.tool_name, text: textIn(llmContent), isError: false, display });
    case 'PostToolUseFailure':
      return observeResult({ id, tool: input.tool_name, text: textIn(input.error), isError: true, display });
    default:
      return endings(input);
  }
}

/** After a tool, `continue: false` only puts the reason in place of the result. The turn goes on. */
const withhold = ({ forModel, forPerson }: Words): JsonObject => ({
  continue: false,
  stopReason: forModel,
  systemMessage: forPerson,
});

const format = preToolUseFormat(AGENT_ID, observe, withhold);

export const hooks: HookFormat = {
  ...format,
  answers(input) {
    if (input.hook_event_name !== 'PreToolUse') return format.answers(input);
    const ask = {
      reachesPerson: () => reachesPerson(input),
      answer: (question: string) => permission('ask', question),
    };
    return { ...format.answers(input), ask };
  },
  transcripts,
};
