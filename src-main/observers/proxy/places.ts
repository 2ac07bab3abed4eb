import type { Block } from '../../agents/wire.ts';
import { digest } from '../../agents/keys.ts';

/**
 * The names of a conversation's calls and results, by position. They are kept because a map finds a string that it has
 * already hashed faster than a newly built one.
 */
export type KeptNames = { type: string; id: string; name: string; firstPlace: string }[];

/**
 * Names each block of a conversation, in order, by what it is and where it stands, so that the name survives a resend
 * and a restart. Calls and results have ids. Text is placed by the call before it or, before any call, by the opening
 * message, which a compaction replaces. Results place nothing, because clients reorder them.
 */
export class Places {
  readonly #counts = new Map<string, number>();
  #anchor: string;
  #opening: number | undefined;
  readonly #kept: KeptNames;
  #identified = 0;

  constructor(actor: string | undefined, kept: KeptNames = []) {
    this.#kept = kept;
    this.#anchor = actor ?? '';
  }

  /** The name that `block` would get next. */
  peek(block: Block): string {
    const name = this.#nameOf(block);
    return `${name}#${this.#counts.get(name) ?? 0}`;
  }

  add(block: Block): string {
    const kept = block.type === 'text' ? undefined : this.#keep(block);
    const name = kept?.name ?? this.#nameOf(block);
    const count = this.#counts.get(name) ?? 0;
    this.#counts.set(name, count + 1);
    const place = kept && count === 0 ? kept.firstPlace : `${name}#${count}`;
    if (block.type === 'call') this.#anchor = place;
    if (block.type === 'text' && block.role === 'user') {
      this.#opening ??= block.message;
      if (block.message === this.#opening) this.#anchor = place;
    }
    return place;
  }

  #keep(block: Exclude<Block, { type: 'text' }>): KeptNames[number] {
    const { type, id } = block;
    const at = this.#identified++;
    const known = this.#kept[at];
    if (known?.id === id && known.type === type) return known;
    const name = this.#nameOf(block);
    return (this.#kept[at] = { type, id, name, firstPlace: `${name}#0` });
  }

  #nameOf(block: Block): string {
    if (block.type !== 'text') return `${block.type}:${block.id}`;
    return `${block.role}:${digest(`${this.#anchor}\n${block.text.trim()}`)}`;
  }
}
