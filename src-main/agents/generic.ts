import type { Agent, ModelRequest } from './agent.ts';
import { observeBlock, observeText } from './blocks.ts';
import { objectOf, stringOf } from './json.ts';
import { digest } from './keys.ts';

/** For a client that sends no session id. The first message is all that every turn has in common. */
export function derivedSessionId({ blocks, body }: ModelRequest): string {
  const opening = blocks.find((block) => block.type !== 'text' || block.role !== 'system');
  const parts = blocks
    .filter((block) => block.message === opening?.message)
    .map((block) => (block.type === 'text' ? block.text.trim() : block.id));
  return `derived-${digest(JSON.stringify([stringOf(objectOf(body.metadata).user_id), parts]))}`;
}

/** Any client that is not known by name. Its roles are taken at their word. */
export const genericAgent: Agent = {
  id: 'unknown',
  name: 'Unknown agent',
  wire: {
    recognise: (request) => ({
      session: { id: derivedSessionId(request), agent: 'unknown', model: request.model },
      isSide: false,
      observe(blocks, index) {
        const block = blocks[index];
        if (!block) return [];
        if (block.type !== 'text' || block.role !== 'user') return observeBlock(block);
        const text = block.text.trim();
        return text ? [observeText({ kind: 'user_prompt', text })] : [];
      },
    }),
  },
};
