import type { Observation, SessionRef } from '../../../src-shared/observations.ts';
import {
  addedContext,
  callResult,
  deliveryOf,
  type HookFormat,
  plainText,
  required,
  sessionEnd,
  sessionStart,
  textIn,
  textsOfTurn,
  type Words,
} from '../hook-format.ts';
import { type JsonObject, objectOf, stringOf } from '../json.ts';
import { actionKey, digest } from '../keys.ts';
import { AGENT_ID, openingOf } from './identity.ts';
import { reachesPerson } from './prompt-audience.ts';
import { transcripts } from './transcript.ts';
import { readUserTexts } from './user-text.ts';

/** The client gives no id, and the arguments are all that a call and its result have in common. */
const callIdOf = (input: JsonObject): string =>
  `hook-${digest(`${required(input, 'tool_name')} ${actionKey(input.tool_input ?? {})}`)}`;

function observe(input: JsonObject, session: SessionRef): Observation[] {
  const time = stringOf(input.timestamp) ?? deliveryOf(input);
  switch (required(input, 'hook_event_name')) {
    case 'SessionStart':
      return [sessionStart(session)];
    case 'BeforeAgent': {
      const block = { type: 'text', message: 0, role: 'user', text: stringOf(input.prompt) ?? '' } as const;
      return textsOfTurn(readUserTexts([block], false).get(0) ?? [], time);
    }
    case 'BeforeTool': {
      const body = {
        kind: 'tool_call',
        call_id: callIdOf(input),
        tool: required(input, 'tool_name'),
        input: input.tool_input ?? {},
      } as const;
      return [{ key: actionKey(body.input), sighting: `${body.call_id}@${time}`, body }];
    }
    case 'AfterTool': {
      const { llmContent, error } = objectOf(input.tool_response);
      const result = callResult(callIdOf(input), textIn(llmContent ?? error), Boolean(error));
      return [{ ...result, sighting: `${result.key}@${time}` }];
    }
    case 'AfterAgent':
      return textsOfTurn(plainText('model_text', input.prompt_response), time);
    case 'SessionEnd':
      return [sessionEnd(input)];
    default:
      return [];
  }
}

const denial = ({ forModel, forPerson }: Words): JsonObject => ({
  decision: 'deny',
  reason: forModel,
  systemMessage: forPerson,
});

const question = (systemMessage: string): JsonObject => ({ decision: 'ask', systemMessage });

export const hooks: HookFormat = {
  read(input) {
    const session = { id: required(input, 'session_id'), agent: AGENT_ID, cwd: stringOf(input.cwd) };
    const observations = observe(input, session);
    // Any prompt may be the first, and the pipeline keeps the first opening that it is told.
    const [opening] = observations.flatMap(({ body }) => (body.kind === 'user_prompt' ? openingOf(body.text) : []));
    return { session: { ...session, opening }, observations };
  },
  answers(input) {
    if (input.hook_event_name === 'BeforeTool') {
      return { deny: denial, ask: { reachesPerson: () => reachesPerson(input), answer: question } };
    }
    return input.hook_event_name === 'AfterTool' ? { warn: addedContext(input), withhold: denial } : {};
  },
  transcripts,
};
