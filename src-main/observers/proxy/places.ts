import type { Block } from '../../agents/agent.ts';
import { digest } from '../../agents/keys.ts';

/**
 * Names each block of a conversation, in order, by what it is and where it stands, so that the name survives a resend
 * and a restart. Calls and results have ids. Text is placed by the call before it or, before any call, by the opening
 * message, which a compaction replaces. Results place nothing, because clients reorder them.
 */
export class Places {
  readonly #counts = new Map<string, number>();
  #anchor: string;
  #opening: number | undefined;

  constructor(actor: string | undefined) {
    this.#anchor = actor ?? '';
  }

  /** The name that `block` would get next. */
  peek(block: Block): string {
    const name = this.#nameOf(block);
    return `${name}#${this.#counts.get(name) ?? 0}`;
  }

  add(block: Block): string {
    const name = this.#nameOf(block);
    const count = this.#counts.get(name) ?? 0;
    this.#counts.set(name, count + 1);
    const place = `${name}#${count}`;
    if (block.type === 'call') this.#anchor = place;
    if (block.type === 'text' && block.role === 'user') {
      this.#opening ??= block.message;
      if (block.message === this.#opening) this.#anchor = place;
    }
    return place;
  }

  #nameOf(block: Block): string {
    if (block.type !== 'text') return `${block.type}:${block.id}`;
    return `${block.role}:${digest(`${this.#anchor}\n${block.text.trim()}`)}`;
  }
}
