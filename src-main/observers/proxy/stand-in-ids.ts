import type { Block } from '../../agents/wire.ts';
import { digest } from '../../agents/keys.ts';

const PREFIX = 'unnamed-';

/**
 * An id for a call that came without one. It is short on purpose: a long id that two sessions share marks one of them
 * as a fork.
 */
export const standInId = (name: string, input: unknown): string =>
  PREFIX + digest(JSON.stringify([name, input])).slice(0, 10);

type Memory = Map<string, string | null>;

const AWAITED = 'awaited-ids';

/** Notes a call that the client is about to receive without an id. */
export function expectClientId(id: string, memory: Memory): void {
  if (id.startsWith(PREFIX)) memory.set(AWAITED, `${memory.get(AWAITED) ?? ''} ${id}`);
}

/**
 * The client makes up its own id for a call that had none. This puts our id back on that call and its result in the
 * history.
 */
export function restoreStandIns(blocks: readonly Block[], memory: Memory): readonly Block[] {
  const awaited = memory.get(AWAITED)?.split(' ');
  if (!awaited) return blocks;
  for (const block of blocks) {
    if (block.type !== 'call' || memory.has(`alias:${block.id}`) || memory.has(`call:${block.id}#0`)) continue;
    const at = awaited.indexOf(standInId(block.name, block.input));
    if (at >= 0) memory.set(`alias:${block.id}`, awaited.splice(at, 1).join());
  }
  memory.set(AWAITED, [...new Set(awaited)].join(' '));
  return blocks.map((block) =>
    block.type === 'text' ? block : { ...block, id: memory.get(`alias:${block.id}`) ?? block.id },
  );
}
