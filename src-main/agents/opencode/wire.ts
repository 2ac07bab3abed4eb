import { LRUCache } from 'lru-cache';
import type { Observation } from '../../../src-shared/observations.ts';
import type { Block, Conversation, ModelRequest, WireDialect } from '../wire.ts';
import { observeBlock, observeText } from '../blocks.ts';
import { stringOf } from '../json.ts';
import { memoryFilesIn, readUserText } from './user-text.ts';

const DIRECTORY = /^ *Working directory: (.+)$/m;

/** A subagent names only its parent, which may be a subagent too. */
const roots = new LRUCache<string, string>({ max: 1000 });

function recognise({ headers, system, blocks: history, tools, model }: ModelRequest): Conversation | undefined {
  const header = (name: string): string | undefined =>
    stringOf(headers[`x-opencode-${name}`]) ??
    (headers['user-agent']?.startsWith('opencode/') ? stringOf(headers[`x-${name}`]) : undefined);
  const own = header('session-id');
  if (own === undefined) return undefined;
  const parent = header('parent-session-id');
  const id = parent === undefined ? own : (roots.get(parent) ?? parent);
  const actor = parent === undefined ? undefined : own;
  if (actor) roots.set(actor, id);

  // Some protocols carry the system prompt among the messages.
  const notes = history.flatMap((block) => (block.type === 'text' && block.role === 'system' ? block.text : []));
  const instructions = [system, ...notes].join('\n');
  const cwd = DIRECTORY.exec(instructions)?.[1]?.trim();
  // Titles and summaries.
  const isSide = tools.length === 0 && cwd === undefined;

  function observeOwn(blocks: readonly Block[], index: number): Observation[] {
    const block = blocks[index];
    if (!block) return [];
    if (block.type !== 'text' || block.role !== 'user') return observeBlock(block);
    return readUserText(blocks, index, actor !== undefined).map(observeText);
  }

  function observe(blocks: readonly Block[], index: number): Observation[] {
    if (isSide) return [];
    // The files are read anew for each request, so they go with its newest block too. Unchanged, they add nothing.
    const files = index === 0 || index === history.length - 1 ? memoryFilesIn(instructions).map(observeText) : [];
    return [...files.map((file) => ({ ...file, sighting: file.key })), ...observeOwn(blocks, index)];
  }

  return { session: { id, agent: 'opencode', cwd, model: isSide ? undefined : model }, actor, isSide, observe };
}

export const wire: WireDialect = { recognise };
