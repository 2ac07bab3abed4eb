import type { ResultChannel } from '../../../src-shared/events.ts';
import type { TextBody } from '../blocks.ts';

const FILES_START = '\n--- Content from referenced files ---';
const FILES_END = /\n--- End of content ---$/;
const FILE_NAME = /^Content from (.+):$/gm;
const LEADING_REMINDERS = /^(?:\s*<system-reminder>[^]*?<\/system-reminder>)+/;
const HOOK_OUTPUT = /<qwen:user-prompt-submit-context>([^]*)<\/qwen:user-prompt-submit-context>\s*$/;
const SLASH_COMMAND = /^\/([\w:-]+)(?:\s|$)/;

export function added(channel: ResultChannel, content: string | undefined, path?: string): TextBody[] {
  const text = content?.trim();
  return text ? [{ kind: 'tool_result', call_id: null, channel, text, ...(path && { path }) }] : [];
}

/** A file could hold what looks like the heading of another, so a path is believed only when it is the only one. */
function attachedFiles(section: string): TextBody[] {
  const [first, ...others] = section.matchAll(FILE_NAME);
  const content = section.trimEnd().replace(FILES_END, '');
  if (!first || others.length > 0) return added('attached_file', content);
  return added('attached_file', content.replace(first[0], ''), first[1]);
}

/**
 * Splits a turn, as the model is sent it, into what was typed and what the client added. `submitted` is what stood in the
 * input box, where that is known. It has only a placeholder for a long paste, and only the name of a custom command.
 */
export function readTurn(turn: string, submitted: string | undefined): TextBody[] {
  const start = turn.indexOf(FILES_START);
  const [head, files] = start < 0 ? [turn, ''] : [turn.slice(0, start), turn.slice(start + FILES_START.length)];
  const additions = [
    ...attachedFiles(files.replace(HOOK_OUTPUT, '')),
    ...added('hook_output', HOOK_OUTPUT.exec(turn)?.[1]),
  ];
  const sent = head.replace(LEADING_REMINDERS, '').replace(HOOK_OUTPUT, '').trim();
  const typed = submitted?.trim() ?? sent;
  const command = SLASH_COMMAND.exec(typed)?.[1];
  if (command && !sent.startsWith(`/${command}`)) {
    return [{ kind: 'user_prompt', text: typed }, { kind: 'skill_load', name: command, text: sent }, ...additions];
  }
  const text = sent.includes(typed) ? typed : sent;
  return text ? [{ kind: 'user_prompt', text }, ...additions] : additions;
}
