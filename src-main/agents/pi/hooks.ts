import type { TextBody } from '../blocks.ts';
import { deliveryOf, type HookFormat, textsOfTurn } from '../hook-format.ts';
import { type JsonObject, stringOf } from '../json.ts';
import { pluginFormat } from '../plugin-format.ts';
import { argumentsOf } from './arguments.ts';
import { AGENT_ID } from './identity.ts';
import { added, readUserText } from './user-text.ts';

/** The same texts as the transcript will give, with none of them taken for the person's. */
const notTyped = (text: string, command?: string): TextBody[] =>
  readUserText(text).flatMap((body): TextBody[] => {
    if (body.kind !== 'user_prompt') return [body];
    return command ? [{ kind: 'skill_load', name: command, text: body.text }] : added('client', body.text);
  });

function textsIn(input: JsonObject): TextBody[] {
  const text = stringOf(input.text) ?? '';
  if (input.hook_event_name === 'UserPromptSubmit') {
    return input.source === 'interactive' || input.source === 'rpc' ? readUserText(text) : notTyped(text);
  }
  if (input.hook_event_name !== 'UserPromptExpansion') return [];
  // The command that called for a skill was reported when it was typed.
  const skills = readUserText(text).filter(({ kind }) => kind === 'skill_load');
  return skills.length > 0 ? skills : notTyped(text, /^\/(\S+)/.exec(stringOf(input.typed) ?? '')?.[1]);
}

export const hooks: HookFormat = pluginFormat(AGENT_ID, {
  observeTexts: (input) => textsOfTurn(textsIn(input), deliveryOf(input)),
  argumentsOf,
});
