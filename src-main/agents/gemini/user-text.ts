import type { ResultChannel } from '../../../src-shared/events.ts';
import type { Block } from '../wire.ts';
import type { TextBody } from '../blocks.ts';
import { FILES_START, LEADING_HOOK_OUTPUT } from './identity.ts';

const FILES_END = '--- End of content ---';
const FILE_NAME = /^Content from @(.+):$/;
const CONTEXT = /^<(?:session|loaded)_context>/;
const MEMORY_FILE = /^--- Context from: (.+) ---\r?\n([^]*?)^--- End of Context from: \1 ---/gm;
const WORKSPACE = /^- \*\*Workspace Directories:\*\*\r?\n {2}- (.+)$/m;
const STEERING = /^User (?:steering update|hints):\n<user_input>\n(.*)\n<\/user_input>/s;
const BOILERPLATE =
  /^(?:Please continue\.$|System: (?:Please continue|Potential loop)|\[System: |Binary content provided )/;
const EDITOR_CONTEXT = /^Here is (?:a summary of changes in )?the user's editor context/;

export const isSummary = (text: string): boolean => text.includes('<state_snapshot>') && !CONTEXT.test(text.trim());

/** The session's folder, if this text is the context that the client opens with. */
export const workspaceIn = (text: string): string | undefined =>
  text.startsWith('<session_context>') ? WORKSPACE.exec(text)?.[1]?.trim() : undefined;

function added(channel: ResultChannel, content: string, path?: string): TextBody[] {
  const text = content.trim();
  return text ? [{ kind: 'tool_result', call_id: null, channel, text, ...(path && { path }) }] : [];
}

function readPart(part: string, isSubagent: boolean): TextBody[] {
  const text = part.trim();
  if (text === '' || BOILERPLATE.test(text)) return [];
  if (CONTEXT.test(text)) {
    return [...text.matchAll(MEMORY_FILE)].flatMap(([, path, content = '']) => added('memory_file', content, path));
  }
  const hook = LEADING_HOOK_OUTPUT.exec(text);
  if (hook) return [...added('hook_output', hook[1] ?? ''), ...readPart(text.slice(hook[0].length), isSubagent)];
  if (text.startsWith('I ran the following shell command:\n')) return added('user_shell', text);
  if (EDITOR_CONTEXT.test(text)) return added('client', text);
  if (isSummary(text)) return [{ kind: 'model_text', text, is_summary: true }];
  if (isSubagent) return [{ kind: 'subagent_invocation', text }];
  return [{ kind: 'user_prompt', text: STEERING.exec(text)?.[1] ?? text }];
}

/** Whose words each user text holds, by the index of its block. */
export function readUserTexts(blocks: readonly Block[], isSubagent: boolean): Map<number, TextBody[]> {
  const texts = blocks.flatMap((block, index) =>
    block.type === 'text' && block.role === 'user' ? [{ index, message: block.message, text: block.text.trim() }] : [],
  );
  const bodies = new Map<number, TextBody[]>();
  for (const parts of Map.groupBy(texts, ({ message }) => message).values()) {
    const start = parts.findIndex(({ text }) => text === FILES_START);
    // The last marker, since a file can consist of one.
    const end = parts.findLastIndex(({ text }) => text === FILES_END);
    let path: string | undefined;
    parts.forEach(({ index, text }, at) => {
      if (start < 0 || at < start || (end > start && at > end))
        return void bodies.set(index, readPart(text, isSubagent));
      const named = path === undefined ? FILE_NAME.exec(text)?.[1] : undefined;
      if (at !== start && at !== end && !named) bodies.set(index, added('attached_file', text, path));
      path = named;
    });
  }
  return bodies;
}

/** The words that set the agent to work, among what the client added. */
export const promptsIn = (bodies: Iterable<TextBody[]>): string[] =>
  [...bodies]
    .flat()
    .flatMap(({ kind, text }) => (kind === 'user_prompt' || kind === 'subagent_invocation' ? text : []));
