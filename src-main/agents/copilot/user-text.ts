import type { TextBody } from '../blocks.ts';

/** Autopilot's request to go on. */
const BOILERPLATE = /^You have not yet marked the task as complete using the task_complete tool\./;
/** The model can schedule a prompt, and other sessions can send one. */
const UNTYPED = /^(?:\[Scheduled prompt #|\[Message from |<system_notification>|<skill-context )/;

export type Author = 'user' | 'parent_agent' | 'client';

/** What a message in the user's role is. A hook is not told its author, so the client's own are known by their opening. */
export function readUserText(message: string, author: Author): TextBody[] {
  const text = message.trim();
  if (text === '' || BOILERPLATE.test(text)) return [];
  if (author === 'parent_agent') return [{ kind: 'subagent_invocation', text }];
  if (author === 'user' && !UNTYPED.test(text)) return [{ kind: 'user_prompt', text }];
  return [{ kind: 'tool_result', call_id: null, channel: 'client', text }];
}
