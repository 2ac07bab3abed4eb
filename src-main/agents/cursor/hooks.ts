// Written from descriptions of Cursor's hooks, and untested against Cursor itself.
import type { Observation, SessionRef } from '../../../src-shared/observations.ts';
import {
  callResult,
  deliveryOf,
  type HookFormat,
  plainText,
  required,
  sessionEnd,
  sessionStart,
  textIn,
  textsOfTurn,
} from '../hook-format.ts';
import { type JsonObject, listOf, parseJson, stringOf } from '../json.ts';
import { actionKey, digest } from '../keys.ts';

interface Call {
  tool: string;
  input: unknown;
}

/** Arguments and results may come as JSON inside a string. */
function unpacked(value: unknown): unknown {
  const parsed = typeof value === 'string' ? parseJson(value) : undefined;
  return typeof parsed === 'object' && parsed !== null ? parsed : value;
}

const shellCall = (input: JsonObject): Call => ({ tool: 'Shell', input: { command: required(input, 'command') } });

const namedCall = (input: JsonObject): Call => ({
  tool: required(input, 'tool_name'),
  input: unpacked(input.tool_input) ?? {},
});

/** Only the events for tools in general give an id. */
const idOf = (input: JsonObject, call: Call): string =>
  stringOf(input.tool_use_id) ?? `hook-${digest(`${call.tool} ${actionKey(call.input)}`)}`;

const sightingOf = (input: JsonObject): string => stringOf(input.tool_use_id) ?? deliveryOf(input);

const before = (input: JsonObject, call: Call): Observation => ({
  key: actionKey(call.input),
  sighting: sightingOf(input),
  cwd: stringOf(input.cwd),
  body: { kind: 'tool_call', call_id: idOf(input, call), ...call },
});

const after = (input: JsonObject, call: Call, output: unknown, isError = false): Observation => ({
  ...callResult(idOf(input, call), textIn(output), isError),
  sighting: sightingOf(input),
});

function observe(input: JsonObject, session: SessionRef): Observation[] {
  switch (required(input, 'hook_event_name')) {
    case 'sessionStart':
      return [sessionStart(session)];
    case 'beforeSubmitPrompt':
      return textsOfTurn(plainText('user_prompt', input.prompt), input.generation_id ?? deliveryOf(input));
    case 'preToolUse':
    case 'beforeMCPExecution':
      return [before(input, namedCall(input))];
    case 'postToolUse':
    case 'afterMCPExecution':
      return [after(input, namedCall(input), unpacked(input.tool_output ?? input.result_json))];
    case 'postToolUseFailure':
      return [after(input, namedCall(input), input.error_message, true)];
    case 'beforeShellExecution':
      return [before(input, shellCall(input))];
    case 'afterShellExecution':
      return [after(input, shellCall(input), input.output)];
    case 'beforeReadFile': {
      // No event follows this one, which already has the content.
      const call = { tool: 'Read', input: { file_path: required(input, 'file_path') } };
      return [before(input, call), after(input, call, input.content)];
    }
    case 'subagentStart':
      return textsOfTurn(plainText('subagent_invocation', input.task), input.subagent_id ?? deliveryOf(input));
    case 'afterAgentResponse':
      return textsOfTurn(plainText('model_text', input.text), input.generation_id ?? deliveryOf(input));
    case 'sessionEnd':
      return [sessionEnd(input)];
    default:
      return [];
  }
}

export const hooks: HookFormat = {
  read(input) {
    const id = stringOf(input.conversation_id) ?? required(input, 'session_id');
    const cwd = stringOf(listOf(input.workspace_roots)[0]) ?? stringOf(input.cwd);
    const session = { id, agent: 'cursor', cwd, model: stringOf(input.model) };
    return { session, observations: observe(input, session) };
  },
  answers: (input) => ({
    deny: ({ forModel, forPerson }) => ({ permission: 'deny', user_message: forPerson, agent_message: forModel }),
    // Cursor expects JSON. It holds no permission, since "allow" could skip Cursor's own question.
    pass: input.hook_event_name === 'beforeSubmitPrompt' ? { continue: true } : {},
  }),
};
