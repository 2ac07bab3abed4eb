// Some tools run on the model's provider. Their results come inside the model's own turn, and the client never sees a call.
import { isObject, type JsonObject } from './json.ts';
import type { Block } from './wire.ts';

/** Keys whose values the model does not read as words. */
const UNREAD_KEY = /^(?:type|id|media_type|retrieved_at|cache_control|encrypted_\w+|\w+_id)$/;

/** Every text in a value, whatever its shape, so that a new kind of result is read too. */
export function wordsIn(value: unknown): string {
  const texts: string[] = [];
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next === 'string') texts.push(next);
    if (typeof next !== 'object' || next === null || (isObject(next) && next.type === 'base64')) continue;
    for (const [key, item] of Object.entries(next).reverse()) if (!UNREAD_KEY.test(key)) pending.push(item);
  }
  return texts.filter(Boolean).join('\n');
}

export type ResultBlock = Block & { type: 'result' };

/** The result in a block or an item, if it has any words. `id` is that of the provider's own call. */
export function providerResult({ type }: JsonObject, id: string, content: unknown, message: number): ResultBlock[] {
  const text = wordsIn(content);
  const channel = String(type).startsWith('web_') ? 'fetched_page' : 'server_output';
  return text ? [{ message, type: 'result', id, text, isError: false, channel, isFromProvider: true }] : [];
}
