import type { Observation } from '../../../src-shared/observations.ts';
import { observeText, type TextBody } from '../blocks.ts';
import { deliveryOf, type HookFormat, plainText, textsOfTurn } from '../hook-format.ts';
import { type JsonObject, listOf, objectOf, stringOf } from '../json.ts';
import { pluginFormat } from '../plugin-format.ts';
import type { Block } from '../wire.ts';
import { memoryFilesIn, readUserText } from './user-text.ts';

/** The texts are read as on the wire, so that both routes report the same events. The plugin knows more of their origin. */
function textsOfMessage(input: JsonObject): TextBody[] {
  const parts = listOf(input.texts).map(objectOf);
  const blocks = parts.map(
    ({ text }): Block => ({ type: 'text', message: 0, role: 'user', text: stringOf(text) ?? '' }),
  );
  const isSubagent = stringOf(input.agent_id) !== undefined;
  const command = stringOf(input.command);
  const bodies = parts.flatMap(({ synthetic }, index) =>
    readUserText(blocks, index, isSubagent).map((body): TextBody => {
      if (body.kind !== 'user_prompt') return body;
      if (synthetic) return { kind: 'tool_result', call_id: null, channel: 'client', text: body.text };
      return command ? { kind: 'skill_load', name: command, text: body.text } : body;
    }),
  );
  const typed = command && !isSubagent && `/${command} ${stringOf(input.command_arguments) ?? ''}`;
  return [...plainText('user_prompt', typed), ...bodies];
}

function observeTexts(input: JsonObject): Observation[] {
  if (input.hook_event_name === 'UserPromptSubmit') return textsOfTurn(textsOfMessage(input), deliveryOf(input));
  return input.hook_event_name === 'InstructionsLoaded'
    ? memoryFilesIn(stringOf(input.text) ?? '').map(observeText)
    : [];
}

export const hooks: HookFormat = pluginFormat('opencode', { observeTexts });
