// Tells typed text from everything else that Codex sends as a message. The wire and the transcript both use it.
import { NOTICE_PREFIX } from '../../../src-shared/notices.ts';
import type { ResultChannel } from '../../../src-shared/events.ts';
import type { Observation } from '../../../src-shared/observations.ts';
import type { Block } from '../wire.ts';
import { observeText, type TextBody } from '../blocks.ts';

type Text = Block & { type: 'text' };

/** Who wrote a plain `role: user` text. A subagent's copy of its parent's history is `inherited`. */
export type Author = 'user' | 'parent_agent' | 'inherited';

const MEMORY_FILE = /^# AGENTS\.md instructions(?: for (.+))?\s+<INSTRUCTIONS>([^]*)<\/INSTRUCTIONS>$/;
const SKILL = /^<skill>\s*<name>(.*)<\/name>\s*<path>(.*)<\/path>([^]*)<\/skill>$/;
const ENVELOPE = /^Message Type: (\w+)\n(?:.+\n){0,6}?Payload:\n/;
const SUMMARY = /^Another language model started /;
const BOILERPLATE = /^<(?:environment_context|turn_aborted|recommended_plugins)>|^<image\b[^>]*>$|^<\/image>$/;
/** The client's own tags have an underscore, which those of HTML that a user pastes do not. */
const TAGGED = /^<([a-z]+(?:_[a-z]+)+)(?: [^>]*)?>([^]*)<\/\1>$/;
const CLIENT_WARNING =
  /^Warning: (?:apply_patch was requested via|The maximum number of unified exec|Your account was)/;
/** An editor puts the open file and the selection before this heading. */
const REQUEST_HEADING = /^## My request(?: for Codex)?:$/gm;
const EDITOR_CONTEXT = /^# (?:Context from my IDE setup|Files mentioned by the user):/;

const CHANNELS = new Map<string, ResultChannel>([
  ['user_shell_command', 'user_shell'],
  ['hook_prompt', 'hook_output'],
  ['user_instructions', 'memory_file'],
]);

function unrequested(channel: ResultChannel, content: string, path?: string): TextBody[] {
  const text = content.trim();
  return text ? [{ kind: 'tool_result', call_id: null, channel, text, ...(path && { path }) }] : [];
}

function readAgentMessage(text: string, { from, to }: NonNullable<Text['between']>): TextBody[] {
  const [envelope = '', type] = ENVELOPE.exec(text) ?? [];
  const payload = text.slice(envelope.length).trim();
  if (!payload) return [];
  return [
    type === 'NEW_TASK'
      ? { kind: 'subagent_invocation', text: payload }
      : { kind: 'inter_agent_message', text: payload, from, to },
  ];
}

/** Undefined when nothing in the text says that the client added it. */
function readAdded(text: string): TextBody[] | undefined {
  if (BOILERPLATE.test(text) || CLIENT_WARNING.test(text)) return [];
  if (SUMMARY.test(text)) return [{ kind: 'model_text', text, is_summary: true }];
  const [, folder, memory] = MEMORY_FILE.exec(text) ?? [];
  if (memory !== undefined) return unrequested('memory_file', memory, folder && `${folder.trim()}/AGENTS.md`);
  const [, name = '', path, skill] = SKILL.exec(text) ?? [];
  if (skill !== undefined) return [{ kind: 'skill_load', name, path, text: skill.trim() }];
  const [, tag, inside = ''] = TAGGED.exec(text) ?? [];
  if (tag === 'subagent_notification') return [{ kind: 'inter_agent_message', text: inside.trim() }];
  return tag ? unrequested(CHANNELS.get(tag) ?? 'client', inside) : undefined;
}

function readTyped(text: string): TextBody[] {
  if (!EDITOR_CONTEXT.test(text)) return [{ kind: 'user_prompt', text }];
  // The last heading, since a selection can hold one of its own.
  const heading = [...text.matchAll(REQUEST_HEADING)].at(-1);
  const typed = heading ? text.slice(heading.index + heading[0].length).trim() : '';
  const context = unrequested('attached_file', text.slice(0, heading?.index));
  return typed ? [...context, { kind: 'user_prompt', text: typed }] : context;
}

function readText({ role, text: raw, label, between }: Text, author: Author): TextBody[] {
  const text = raw.trim();
  if (!text || author === 'inherited') return [];
  if (between) return readAgentMessage(raw, between);
  if (role === 'assistant') return text.startsWith(NOTICE_PREFIX) ? [] : [{ kind: 'model_text', text }];
  if (role === 'system') return label?.startsWith('hooks.') ? unrequested('hook_output', text) : [];
  // A custom provider gets no labels while the transcript has them, so tags come first and both read the same.
  const added = readAdded(text);
  if (added) return added;
  if (label !== undefined && label !== 'user.text' && label !== 'unknown') return unrequested('client', text);
  return author === 'user' ? readTyped(text) : [{ kind: 'subagent_invocation', text }];
}

/** Compaction and forks move a message, and its id goes with it. The model's text has none while it streams. */
export function observeMessage(block: Text, author: Author): Observation[] {
  const partId = block.role === 'assistant' ? undefined : block.partId;
  return readText(block, author).map((body) => ({ ...observeText(body), ...(partId && { sighting: partId }) }));
}
