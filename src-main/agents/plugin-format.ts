// The monitor's end of `plugin-core.ts`: the events that Ember's own plugins report, and the answers that they take.
import type { Observation } from '../../src-shared/observations.ts';
import { observeBlock } from './blocks.ts';
import {
  callResult,
  deliveryOf,
  endings,
  type HookAnswers,
  type HookFormat,
  required,
  sessionStart,
  type Words,
} from './hook-format.ts';
import { type JsonObject, stringOf } from './json.ts';
import type { Answer } from './plugin-core.ts';

export interface PluginDialect {
  /** The events in what the client sends to the model as the user's or the system's words. */
  observeTexts(input: JsonObject): Observation[];
  /** A call's arguments as the client will understand them. */
  argumentsOf?(tool: string, input: unknown): unknown;
}

const answerWith =
  (field: keyof Answer) =>
  ({ forModel, forPerson }: Words): JsonObject => ({ [field]: forModel, systemMessage: forPerson });

function answers({ hook_event_name, can_ask }: JsonObject): HookAnswers {
  if (hook_event_name === 'PreToolUse') {
    const ask = { reachesPerson: () => can_ask === true, answer: (question: string) => ({ question }) };
    return { deny: answerWith('denial'), ask };
  }
  return hook_event_name === 'PostToolUse' ? { warn: answerWith('warning'), withhold: answerWith('replacement') } : {};
}

function observe(input: JsonObject, dialect: PluginDialect): Observation[] {
  switch (required(input, 'hook_event_name')) {
    case 'PreToolUse': {
      const [name, given] = [required(input, 'tool_name'), input.tool_input ?? {}];
      const id = stringOf(input.tool_use_id) ?? deliveryOf(input);
      return observeBlock({ type: 'call', message: 0, id, name, input: dialect.argumentsOf?.(name, given) ?? given });
    }
    case 'PostToolUse':
      return [callResult(required(input, 'tool_use_id'), stringOf(input.text) ?? '', input.is_error === true)];
    default:
      return [...dialect.observeTexts(input), ...endings(input)];
  }
}

export const pluginFormat = (agent: string, dialect: PluginDialect): HookFormat => ({
  read(input) {
    const [cwd, actor] = [stringOf(input.cwd), stringOf(input.agent_id)];
    const id = required(input, 'session_id');
    const session = { id, agent, cwd, model: stringOf(input.model), forkedFrom: stringOf(input.forked_from) };
    const observations = input.hook_event_name === 'SessionStart' ? [sessionStart(session)] : observe(input, dialect);
    return { session, observations: observations.map((seen) => ({ ...seen, actor, cwd })) };
  },
  answers,
});
