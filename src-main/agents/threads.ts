import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Block, ModelRequest } from './wire.ts';
import { objectOf, stringOf } from './json.ts';
import { digest } from './keys.ts';

const MAX_THREADS = 200;
const MAX_MARKS = 500;
/** A call id this long was made at random. */
const UNIQUE_ID_LENGTH = 20;

interface Thread {
  id: string;
  user: string | undefined;
  system: string;
  opening: string;
  /** The whole of its latest request, which a retry repeats and the next turn extends. */
  asked: string;
  /** What the model answered, each with what it answered to. Example answers in a prompt are not among them. */
  replies: Set<string>;
  texts: Set<string>;
}

export interface Followed {
  id: string;
  /** Whether the block is old text that has only moved, because the client dropped what came before it. */
  hasMoved: (index: number) => boolean;
  noteReply: (block: Block) => void;
}

const isFromModel = (block: Block): boolean =>
  block.type === 'call' || (block.type === 'text' && block.role === 'assistant');

const isSystem = (block: Block): boolean => block.type === 'text' && block.role === 'system';

const hasUniqueId = (block: Block): boolean => block.type === 'call' && block.id.length >= UNIQUE_ID_LENGTH;

/** A result's text is left out, because clients shorten old ones. */
function markOf(block: Block): string {
  if (block.type === 'text') return digest(`${block.role}:${block.text.trim()}`);
  return block.type === 'call' ? digest(JSON.stringify([block.name, block.input])) : `result:${block.id}`;
}

const replyMark = (block: Block, prompt: string): string =>
  block.type === 'call' && hasUniqueId(block) ? block.id : prompt + markOf(block);

function remember(marks: Set<string>, mark: string): void {
  marks.delete(mark);
  marks.add(mark);
  if (marks.size > MAX_MARKS) marks.delete(marks.values().next().value ?? '');
}

/** A digest of the first message, which every turn has in common until the client trims its history. */
export function openingOf({ blocks }: ModelRequest): string {
  const first = blocks.find((block) => !isSystem(block));
  const parts = blocks
    .filter((block) => block.message === first?.message)
    .map((block) => (block.type === 'text' ? block.text.trim() : block.id));
  return digest(JSON.stringify(parts));
}

/** Follows the conversations of clients that send no session id, by the history in each request. */
export class Threads {
  readonly #threads = new LRUCache<string, Thread>({ max: MAX_THREADS });

  follow(request: ModelRequest): Followed {
    const { blocks, body } = request;
    const user = stringOf(objectOf(body.metadata).user_id) ?? stringOf(body.user);
    const lead = blocks.filter((block) => isSystem(block) && block.message === blocks[0]?.message);
    const system = digest(request.system + lead.map(markOf).join());
    const opening = openingOf(request);
    const prefixes = new Set<string>();
    const replies: { mark: string; index: number; isUnique: boolean }[] = [];
    let [asked, prompt] = [system, ''];
    blocks.forEach((block, index) => {
      const mark = markOf(block);
      prefixes.add((asked = digest(asked + mark)));
      if (isFromModel(block)) replies.push({ mark: replyMark(block, prompt), index, isUnique: hasUniqueId(block) });
      else if (!isSystem(block)) prompt = mark;
    });
    prefixes.add(asked);
    const recent = replies.slice(-MAX_MARKS);

    const fitOf = (thread: Thread): number => {
      if (thread.user !== user) return 0;
      const shared = recent.filter(({ mark }) => thread.replies.has(mark));
      const likeness = Number(thread.system === system) + Number(thread.opening === opening);
      const isContinued = prefixes.has(thread.asked);
      // Unrelated conversations can share a short exchange.
      const isRelated = shared.length > 0 && (likeness > 0 || shared.some(({ isUnique }) => isUnique));
      return isContinued || isRelated ? shared.length * 8 + Number(isContinued) * 4 + likeness : 0;
    };
    const fits = [...this.#threads.values()].map((thread) => ({ thread, fit: fitOf(thread) }));
    const [best] = fits.filter(({ fit }) => fit > 0).toSorted((a, b) => b.fit - a.fit);
    const thread = best?.thread ?? this.#start({ user, system, opening, asked });
    thread.asked = asked;
    this.#threads.set(thread.id, thread);

    const lastKnown = recent.findLast(({ mark }) => thread.replies.has(mark))?.index ?? -1;
    const isTrimmed = thread.opening !== opening;
    const moved = blocks.map((block, index) => isTrimmed && index <= lastKnown && thread.texts.has(markOf(block)));
    for (const block of blocks) if (block.type === 'text') remember(thread.texts, markOf(block));
    for (const { mark, isUnique } of recent) if (isUnique) remember(thread.replies, mark);
    return {
      id: thread.id,
      hasMoved: (index) => moved[index] ?? false,
      noteReply(block) {
        remember(thread.replies, replyMark(block, prompt));
        if (block.type === 'text') remember(thread.texts, markOf(block));
      },
    };
  }

  /** The first run of its kind gets an id that a restarted monitor works out again. */
  #start(start: Pick<Thread, 'user' | 'system' | 'opening' | 'asked'>): Thread {
    const stable = `derived-${digest(JSON.stringify([start.user, start.system, start.opening]))}`;
    // Asking for it also keeps it from being forgotten, and handed out again, while such runs go on.
    const id = this.#threads.get(stable) ? `derived-${digest(randomUUID())}` : stable;
    return { ...start, id, replies: new Set(), texts: new Set() };
  }
}
