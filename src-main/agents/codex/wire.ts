import type { Observation } from '../../../src-shared/observations.ts';
import type { Block, Conversation, ModelRequest, WireDialect } from '../wire.ts';
import { objectOf, parseJson, stringOf } from '../json.ts';
import { observeCalls } from './calls.ts';
import { AGENT_ID } from './identity.ts';
import { type Author, observeMessage } from './messages.ts';
import { observeResult } from './results.ts';
import { noteCalls, observeVerdict } from './reviews.ts';

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

const isUserText = (block: Block): block is Block & { type: 'text' } => block.type === 'text' && block.role === 'user';

/** Reads only text that the client wrote. A tool result can say anything. */
const directoriesOf = (blocks: Block[]): string[] =>
  blocks
    .filter(isUserText)
    .filter(({ text }) => text.startsWith('<environment_context>'))
    .flatMap(({ text }) => /<cwd>(.+?)<\/cwd>/.exec(text)?.[1] ?? [])
    .map((cwd) => cwd.replace(/&(\w+);/g, (whole, name: string) => ENTITIES[name] ?? whole));

function questionBefore(blocks: readonly Block[], index: number): string {
  const texts = blocks.slice(0, index).filter(isUserText);
  return ['', ...texts.map(({ text }) => text)].join('\n');
}

function recognise({ headers, blocks: history, model }: ModelRequest): Conversation | undefined {
  const metadata = stringOf(headers['x-codex-turn-metadata']);
  if (!metadata && !/^codex/i.test(stringOf(headers.originator) ?? '')) return undefined;
  const turn = objectOf(parseJson(metadata ?? '{}'));
  const named = stringOf(headers['session-id'] ?? headers.session_id ?? turn.session_id);
  if (!named) return undefined;
  const thread = stringOf(headers['thread-id']) ?? named;
  // Older clients give a subagent a session id of its own.
  const id = thread === named ? (stringOf(headers['x-codex-parent-thread-id']) ?? named) : named;
  const actor = thread === id ? undefined : thread;
  const role = stringOf(headers['x-openai-subagent']);
  const isReviewer = role === 'guardian' || turn.thread_source === 'guardian_review';
  const isCompaction = turn.request_kind === 'compaction';
  const isAside = turn.request_kind === 'prewarm' || turn.thread_source === 'thread_title';
  const last = history.at(-1);
  // Without the built-in provider's trigger item, the client asks for the summary in the user's name.
  const summaryRequest = isCompaction && last && isUserText(last) && last.label !== 'user.text' ? last : undefined;
  const task = actor
    ? history.findIndex((each) => each.type === 'text' && each.between?.to === turn.agent_name && each.between)
    : -1;
  const author: Author = actor || (role && !isCompaction) ? 'parent_agent' : 'user';

  function observe(blocks: readonly Block[], index: number): Observation[] {
    const block = blocks[index];
    if (!block || block === summaryRequest) return [];
    if (block.type === 'result') return observeResult(block);
    if (block.type === 'call') {
      const calls = observeCalls(block);
      if (!isReviewer) noteCalls(id, calls);
      return calls;
    }
    if (isAside) return [];
    if (!isReviewer) return observeMessage(block, index < task ? 'inherited' : author);
    // An earlier verdict in the history would be matched with the newest call of its kind.
    return index < history.length ? [] : observeVerdict(id, questionBefore(blocks, index), block.text);
  }

  const directories = directoriesOf(history);
  const isMain = !actor && !isAside && !isReviewer;
  return {
    session: {
      id,
      agent: AGENT_ID,
      cwd: directories[0],
      model: isMain ? model : undefined,
      forkedFrom: isMain ? stringOf(turn.forked_from_thread_id) : undefined,
    },
    actor,
    cwd: directories.at(-1),
    isSide: isAside || isCompaction,
    observe,
  };
}

export const wire: WireDialect = { recognise };
