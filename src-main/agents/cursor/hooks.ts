// Written from descriptions of Cursor's hooks, and untested against Cursor itself.
import type { Observation, SessionRef } from '../../../src-shared/observations.ts';
import {
  callResult,
  deliveryOf,
  type HookAnswers,
  type HookFormat,
  plainText,
  required,
  sessionEnd,
  sessionStart,
  textIn,
  textsOfTurn,
  type Words,
} from '../hook-format.ts';
import { type JsonObject, listOf, objectOf, parseJson, stringOf } from '../json.ts';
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

/** On Windows, Cursor writes a path as in a URL: `/c:/Users`. */
const pathOf = (value: unknown): string | undefined => stringOf(value)?.replace(/^\/(?=[a-z]:(?:[\\/]|$))/i, '');

/** A read is known by its file alone, since `beforeReadFile` gives no more. */
const readCall = (file: string): Call => ({ tool: 'Read', input: { file_path: pathOf(file) } });

function namedCall(input: JsonObject): Call {
  const call = { tool: required(input, 'tool_name'), input: unpacked(input.tool_input) ?? {} };
  const file = stringOf(objectOf(call.input).file_path);
  return call.tool === 'Read' && file ? readCall(file) : call;
}

/** Only the events for tools in general give an id. */
const idOf = (input: JsonObject, call: Call): string =>
  stringOf(input.tool_use_id) ?? `hook-${digest(`${call.tool} ${actionKey(call.input)}`)}`;

const sightingOf = (input: JsonObject): string => stringOf(input.tool_use_id) ?? deliveryOf(input);

const before = (input: JsonObject, call: Call): Observation => ({
  key: actionKey(call.input),
  sighting: sightingOf(input),
  cwd: pathOf(call.tool === 'Shell' && objectOf(call.input).cwd) ?? pathOf(input.cwd),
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
    case 'afterMCPExecution': {
      const result = after(input, namedCall(input), unpacked(input.tool_output ?? input.result_json));
      // For a read this event has only the path and the length. The content came with `beforeReadFile`.
      return [{ ...result, mayBeRepeat: input.tool_name === 'Read' }];
    }
    case 'postToolUseFailure':
      return [after(input, namedCall(input), input.error_message, true)];
    case 'beforeShellExecution':
      return [before(input, shellCall(input))];
    case 'afterShellExecution':
      return [after(input, shellCall(input), input.output)];
    case 'beforeReadFile': {
      // It has no id. It follows the read's `preToolUse`, or comes alone for a file that is attached.
      const call = readCall(required(input, 'file_path'));
      return [{ ...before(input, call), mayBeRepeat: true }, after(input, call, input.content)];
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

const PERMITTED = { permission: 'allow' };

const denial = ({ forModel, forPerson }: Words): JsonObject => ({
  permission: 'deny',
  user_message: forPerson,
  agent_message: forModel,
});

/** A refused read has one message, which may be all that the model is told. */
const refusedRead = ({ forModel }: Words): JsonObject => ({ permission: 'deny', user_message: forModel });

const replacedMcpOutput = ({ forModel }: Words): JsonObject => ({
  updated_mcp_tool_output: { content: [{ type: 'text', text: forModel }] },
});

/** Each event has a schema of its own, and Cursor's documentation says that an answer which misses it blocks the call. */
function answers({ hook_event_name, tool_name }: JsonObject): HookAnswers {
  switch (hook_event_name) {
    case 'preToolUse':
    case 'beforeShellExecution':
    case 'beforeMCPExecution':
      return { deny: denial, pass: PERMITTED };
    case 'beforeReadFile':
      // A warning waits for the read's `postToolUse`.
      return { deny: refusedRead, withhold: refusedRead, pass: PERMITTED };
    case 'postToolUse':
      return {
        warn: ({ forModel }) => ({ additional_context: forModel }),
        withhold: stringOf(tool_name)?.startsWith('MCP:') ? replacedMcpOutput : undefined,
        pass: {},
      };
    case 'subagentStart':
      return { pass: PERMITTED };
    case 'beforeSubmitPrompt':
      return { pass: { continue: true } };
    default:
      return { pass: {} };
  }
}

export const hooks: HookFormat = {
  read(input) {
    const id = stringOf(input.conversation_id) ?? required(input, 'session_id');
    const cwd = pathOf(listOf(input.workspace_roots)[0]) ?? pathOf(input.cwd);
    const session = { id, agent: 'cursor', cwd, model: stringOf(input.model) };
    return { session, observations: observe(input, session) };
  },
  answers,
};
