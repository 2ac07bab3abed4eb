import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Facts } from '../../facts.ts';
import { Fingerprinter, SecretMemory } from './fingerprints.ts';
import { Masker } from './masking.ts';
import { maskEvent, type Stored } from './stored-event.ts';

const MAX_OPEN_CALLS = 256;

/** A random key will do, because the prints made here are never stored. */
const fingerprinter = new Fingerprinter(randomUUID());

/** Masks a value that belongs to no session, and so has no earlier secrets to be compared with. */
export const maskAlone = <T>(value: T): T => new Masker(new SecretMemory(), fingerprinter).value(value);

const textOf = ({ body }: Stored, argument: string): string =>
  String(Object.entries(body.kind === 'tool_call' ? (body.input ?? {}) : {}).find(([name]) => name === argument)?.[1]);

/** A file's text may be stored as offsets into the call's input. Masking shifts that input, so they are worked out again. */
function withSlicesKept(before: Stored, after: Stored, masker: Masker): Facts {
  const files = after.facts.files?.map(({ slice, ...file }) => {
    if (!slice) return file;
    const [argument, from, to] = slice;
    const [earlier, now] = [textOf(before, argument), textOf(after, argument)];
    if (earlier === now) return { ...file, slice };
    const text = masker.text(earlier.slice(from, to));
    const start = now.indexOf(text);
    return start < 0 ? { ...file, text } : { ...file, slice: [argument, start, start + text.length] as typeof slice };
  });
  return files ? { ...after.facts, files } : after.facts;
}

/** Masks the events of one session, in order, that were stored by a version which knew fewer secrets. */
export class Remasker {
  readonly #memory = new SecretMemory();
  readonly #calls = new LRUCache<string, Stored>({ max: MAX_OPEN_CALLS });

  event(event: Stored): Stored {
    const masker = new Masker(this.#memory, fingerprinter);
    const { body } = event;
    const masked = maskEvent(
      event,
      masker,
      body.kind === 'tool_result' ? this.#calls.get(body.call_id ?? '') : undefined,
    );
    if (body.kind === 'tool_call') this.#calls.set(body.call_id, masked);
    this.#memory.remember([...masker.prints, ...masker.maskedPrints], '');
    return { body: masked.body, facts: withSlicesKept(event, masked, masker) };
  }

  /** Masks what is stored beside the events. */
  value<T>(value: T): T {
    return new Masker(this.#memory, fingerprinter).value(value);
  }
}
