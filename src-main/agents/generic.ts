import type { Agent } from './agent.ts';
import type { ModelRequest } from './wire.ts';
import { observeBlock, observeText } from './blocks.ts';
import { objectOf, stringOf } from './json.ts';
import { digest } from './keys.ts';
import { openingOf, Threads } from './threads.ts';

/** An id from the first message alone, for a known client that sends none. */
export const derivedSessionId = (request: ModelRequest): string =>
  `derived-${digest(JSON.stringify([stringOf(objectOf(request.body.metadata).user_id), openingOf(request)]))}`;

const threads = new Threads();

/** Any client that is not known by name. Its roles are taken at their word. */
export const genericAgent: Agent = {
  id: 'unknown',
  name: 'Unknown agent',
  programs: [],
  wire: {
    recognise(request) {
      const thread = threads.follow(request);
      return {
        session: { id: thread.id, agent: 'unknown', model: request.model },
        isSide: false,
        observe(blocks, index) {
          const block = blocks[index];
          if (!block || thread.hasMoved(index)) return [];
          if (index >= request.blocks.length) thread.noteReply(block);
          if (block.type !== 'text' || block.role !== 'user') return observeBlock(block);
          const text = block.text.trim();
          return text ? [observeText({ kind: 'user_prompt', text })] : [];
        },
      };
    },
  },
};
