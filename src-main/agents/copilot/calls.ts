// Hooks give Copilot's tools the names of Claude Code's, and no call id. The transcript has the real names and the ids.
// Both are brought to one form here, so that a call is one event whichever reports it first.
import type { Observation } from '../../../src-shared/observations.ts';
import { callResult } from '../hook-format.ts';
import { objectOf } from '../json.ts';
import { actionKey } from '../keys.ts';

const NAMES_IN_HOOKS = new Map([
  ['bash', 'Bash'],
  ['powershell', 'PowerShell'],
  ['view', 'Read'],
  ['create', 'Write'],
  ['edit', 'Edit'],
  ['str_replace_editor', 'Edit'],
  ['grep', 'Grep'],
  ['rg', 'Grep'],
  ['glob', 'Glob'],
  ['web_fetch', 'WebFetch'],
  ['web_search', 'WebSearch'],
  ['ask_user', 'AskUserQuestion'],
  ['update_todo', 'TodoWrite'],
  ['task', 'Agent'],
]);
const ANSWER = /^User (?:selected|responded): (.+)$/s;

/** `Edit` stands for three tools, of which one applies patches and one can also show a file. */
export function toolOf(name: string, input: unknown): string {
  const tool = NAMES_IN_HOOKS.get(name) ?? name;
  if (tool !== 'Edit') return tool;
  const { command, input: patch, patch: named } = objectOf(input);
  if (typeof input === 'string' || (patch ?? named) !== undefined) return 'apply_patch';
  return command === 'view' ? 'Read' : tool;
}

export const observeCall = (call_id: string, tool: string, input: unknown, sighting: string): Observation => ({
  key: actionKey(input),
  sighting,
  body: { kind: 'tool_call', call_id, tool, input },
});

/** The person's answer to a question is put in the form that `questions.ts` reads. */
export function observeResult(callId: string, tool: string | undefined, text: string, isError: boolean): Observation {
  const answer = tool === 'AskUserQuestion' ? ANSWER.exec(text)?.[1] : undefined;
  return callResult(callId, answer ? JSON.stringify({ answers: [answer] }) : text, isError);
}
