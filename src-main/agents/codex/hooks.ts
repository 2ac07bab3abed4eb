import type { Observation, SessionRef } from '../../../src-shared/observations.ts';
import {
  callResult,
  deliveryOf,
  endings,
  type HookFormat,
  preToolUseFormat,
  required,
  sessionStart,
  textIn,
  type Words,
} from '../hook-format.ts';
import { isObject, type JsonObject, objectOf, stringOf } from '../json.ts';
import { actionKey } from '../keys.ts';
import { isQuestionTool } from '../questions.ts';
import { AGENT_ID, QUESTION_TOOL } from './identity.ts';
import { observeMessage } from './messages.ts';
import { transcripts } from './transcript.ts';

/** Hooks write the namespace of a built-in tool before its name, with nothing between: `collaborationspawn_agent`. */
const toolOf = (input: JsonObject): string =>
  required(input, 'tool_name').replace(/^(?:collaboration|clock)(?=[a-z])/, '');

/** The model is shown an MCP tool's structured content whole, with its keys, whatever it resembles. */
function resultText(response: unknown): string {
  const { structuredContent, ...rest } = objectOf(response);
  return structuredContent ? textIn([rest, JSON.stringify(structuredContent)]) : textIn(response);
}

function observe(input: JsonObject, session: SessionRef): Observation[] {
  switch (required(input, 'hook_event_name')) {
    case 'SessionStart':
      return [sessionStart(session)];
    case 'UserPromptSubmit': {
      const block = { type: 'text', message: 0, role: 'user', text: stringOf(input.prompt) ?? '' } as const;
      const turn = stringOf(input.turn_id) ?? deliveryOf(input);
      const seen = observeMessage(block, stringOf(input.agent_id) ? 'parent_agent' : 'user');
      return seen.map((each) => ({ ...each, sighting: `${each.key}@${turn}` }));
    }
    case 'PreToolUse': {
      // In code mode this id is the hook's alone: the wire has only that of the script around the call.
      const call_id = stringOf(input.tool_use_id) ?? deliveryOf(input);
      const body = {
        kind: 'tool_call',
        call_id,
        tool: toolOf(input),
        input: input.tool_input ?? {},
      } as const;
      return [{ key: actionKey(body.input), sighting: call_id, body }];
    }
    case 'PostToolUse': {
      const response = input.tool_response;
      const keepsForm = isQuestionTool(stringOf(input.tool_name) ?? '', QUESTION_TOOL) && isObject(response);
      const text = keepsForm ? JSON.stringify(response) : resultText(response);
      return [callResult(required(input, 'tool_use_id'), text, objectOf(response).isError === true)];
    }
    default:
      return endings(input);
  }
}

const withhold = ({ forModel, forPerson }: Words): JsonObject => ({
  decision: 'block',
  reason: forModel,
  systemMessage: forPerson,
});

/** The hook of a command does not say in which folder or shell it runs, and a subagent may have settings of its own. */
const firesFor: HookFormat['firesFor'] = ({ tool, input }, { actor, cwd }) => {
  const { workdir = cwd, shell } = objectOf(input);
  return actor === undefined && ['exec_command', 'apply_patch'].includes(tool) && workdir === cwd && !shell;
};

export const hooks: HookFormat = { ...preToolUseFormat(AGENT_ID, observe, withhold), firesFor, transcripts };
