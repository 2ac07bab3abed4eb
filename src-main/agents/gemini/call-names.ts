import type { Block } from '../wire.ts';
import type { TextBody } from '../blocks.ts';
import { actionKey, digest } from '../keys.ts';
import { promptsIn } from './user-text.ts';

export interface NamedCall {
  id: string;
  tool: string;
}

/**
 * A call with no id in the reply has an invented one in the history. So calls are named by what both show: what the
 * call does, the last call of an earlier reply, and the prompts since.
 */
export class CallNames {
  readonly #actor: string | undefined;
  readonly #userTexts: ReadonlyMap<number, TextBody[]>;
  readonly #byIndex: (NamedCall | undefined)[] = [];
  readonly #byClientId = new Map<string, NamedCall>();
  readonly #counts = new Map<string, number>();
  #anchor = '';
  #latestCall: string | undefined;

  constructor(actor: string | undefined, userTexts: ReadonlyMap<number, TextBody[]>) {
    this.#actor = actor;
    this.#userTexts = userTexts;
  }

  /** The call that `blocks[index]` is or answers. Blocks may be appended between two questions. */
  at(blocks: readonly Block[], index: number): NamedCall | undefined {
    for (const block of blocks.slice(this.#byIndex.length, index + 1)) this.#byIndex.push(this.#name(block));
    return this.#byIndex[index];
  }

  #name(block: Block): NamedCall | undefined {
    if (block.type === 'call') {
      const place = JSON.stringify([this.#actor, this.#anchor, block.name, actionKey(block.input)]);
      const count = this.#counts.get(place) ?? 0;
      this.#counts.set(place, count + 1);
      const call = { id: digest(`${place}${count}`), tool: block.name };
      this.#byClientId.set(block.id, call);
      this.#latestCall = block.id;
      return call;
    }
    if (block.type === 'text' && block.role === 'assistant') return undefined;
    this.#anchor = this.#latestCall ?? this.#anchor;
    this.#latestCall = undefined;
    if (block.type === 'result') return this.#byClientId.get(block.id);
    for (const prompt of promptsIn([this.#userTexts.get(this.#byIndex.length) ?? []])) {
      this.#anchor = digest(this.#anchor + prompt);
    }
    return undefined;
  }
}
