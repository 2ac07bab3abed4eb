import type { Observation, SessionRef } from '../../../src-shared/observations.ts';
import { observeBlock } from '../blocks.ts';
import {
  callResult,
  deliveryOf,
  endings,
  type HookFormat,
  preToolUseFormat,
  required,
  sessionStart,
  textIn,
  textsOfTurn,
} from '../hook-format.ts';
import { type JsonObject, objectOf, stringOf } from '../json.ts';
import { decisionKey } from '../keys.ts';
import { AGENT_ID } from './identity.ts';
import { transcripts } from './transcript.ts';
import { UserTextReader } from './user-text.ts';

/** A hook gets the tool's whole record. These are the parts of it that the model is shown. */
const SHOWN = new Map<unknown, (response: JsonObject) => unknown>([
  ['Bash', ({ stdout, stderr, isImage }) => [isImage === true ? '' : stdout, stderr]],
  ['PowerShell', ({ stdout, stderr }) => [stdout, stderr]],
  ['Read', ({ file }) => objectOf(file).content ?? objectOf(file).cells],
  ['Grep', ({ content, filenames }) => content ?? filenames],
  ['Glob', ({ filenames }) => filenames],
  ['WebFetch', ({ result }) => result],
  ['WebSearch', ({ results }) => results],
  ['Agent', ({ content }) => content],
  ['Task', ({ content }) => content],
  // The questions and options are the call's own. `questions.ts` reads this form.
  [
    'AskUserQuestion',
    ({ answers, annotations, response }) => {
      const notes = [response, ...Object.values(objectOf(annotations)).map((each) => objectOf(each).notes)];
      return JSON.stringify({ answers, notes: notes.filter(stringOf) });
    },
  ],
  ['Write', () => ''],
  ['Edit', () => ''],
  ['MultiEdit', () => ''],
  ['NotebookEdit', () => ''],
]);

function resultText({ tool_name: tool, tool_response: response }: JsonObject): string {
  const shown = SHOWN.get(tool);
  return textIn(shown && typeof response !== 'string' ? shown(objectOf(response)) : response);
}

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

export const hooks: HookFormat = { ...preToolUseFormat(AGENT_ID, observe), transcripts };
