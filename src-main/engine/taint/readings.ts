import { LRUCache } from 'lru-cache';
import type { TrustZone } from '../../../src-shared/events.ts';
import type { Language } from '../text/language.ts';
import { type Order, ordersIn } from './orders.ts';
import { reveal } from '../text/reveal.ts';
import { positionsOf } from '../text/names.ts';

/** Together these are more than fits in a model's context, so what Ember forgets the model has forgotten too. */
const MAX_OUTSIDE_CHARACTERS = 1_000_000;
const MAX_LOCAL_CHARACTERS = 500_000;
const MAX_READINGS = 600;
const MAX_READING_LENGTH = 250_000;
/** An order this close to a sign of injection is part of it. */
const HOSTILE_REACH = 700;

/** A text that was put in front of the model. */
export class Reading {
  readonly eventId: string;
  readonly zone: TrustZone;
  readonly text: string;
  /** The same in lower case, for searching. */
  readonly folded: string;
  readonly #hostileAt: number[];
  #orders: Order[] | undefined;

  constructor(eventId: string, zone: TrustZone, raw: string, hostileSpans: readonly string[]) {
    const half = MAX_READING_LENGTH / 2;
    this.eventId = eventId;
    this.zone = zone;
    // "İ" is the one letter that grows in lower case, which would shift every position after it.
    this.text = reveal(raw.length > 2 * half ? `${raw.slice(0, half)}\n\n${raw.slice(-half)}` : raw).replaceAll(
      'İ',
      'I',
    );
    this.folded = this.text.toLowerCase();
    this.#hostileAt = hostileSpans.map((span) => this.text.indexOf(span.slice(0, 40)));
  }

  get isOutside(): boolean {
    return this.zone === 'untrusted_tool_output';
  }

  get hasHostileText(): boolean {
    return this.#hostileAt.length > 0;
  }

  /** A sign that cannot be placed, such as hidden characters, taints the whole text. */
  isHostileAt(position: number): boolean {
    return this.#hostileAt.some((at) => at === -1 || Math.abs(at - position) <= HOSTILE_REACH);
  }

  /** Found on first use: most texts are never asked. */
  orders(language: Language): Order[] {
    this.#orders ??= ordersIn(this.text, language);
    return this.#orders;
  }
}

/** The session's recent readings. Outside text has a budget of its own, so that reading source cannot flush it. */
export class Readings {
  /** Oldest first. */
  readonly all: Reading[] = [];
  readonly #room = { outside: MAX_OUTSIDE_CHARACTERS, local: MAX_LOCAL_CHARACTERS };

  readonly #serials = new WeakMap<Reading, number>();
  #added = 0;
  /** For each recent needle, how many of the readings ever added are known to lack it. */
  readonly #searched = new LRUCache<string, number>({
    maxSize: 50_000,
    sizeCalculation: (_, needle) => needle.length + 1,
  });

  /** The oldest reading that has one of the needles. */
  firstNaming(needles: readonly string[]): Reading | undefined {
    const searches = needles.map((needle) => ({ needle, from: this.#searched.get(needle) ?? 0 }));
    const first = this.all.find((reading) => {
      const serial = this.#serials.get(reading) ?? Infinity;
      return searches.some(({ needle, from }) => serial >= from && positionsOf(needle, reading.folded).length > 0);
    });
    const reached = first ? (this.#serials.get(first) ?? 0) : this.#added;
    for (const { needle, from } of searches) this.#searched.set(needle, Math.max(from, reached));
    return first;
  }

  /** Whether a workspace file mentions one of the topics other than in an order. An injection voids all of them. */
  projectSpeaksOf(topics: readonly string[], language: Language): boolean {
    if (topics.length === 0 || this.all.some((reading) => reading.hasHostileText)) return false;
    const mentions = (reading: Reading, topic: string): boolean => {
      const at = reading.folded.indexOf(topic);
      return at !== -1 && !reading.orders(language).some(({ start, end }) => at >= start && at < end);
    };
    return this.all.some(
      (reading) => reading.zone === 'workspace_local' && topics.some((topic) => mentions(reading, topic)),
    );
  }

  add(reading: Reading): void {
    const poolOf = ({ isOutside }: Reading): 'outside' | 'local' => (isOutside ? 'outside' : 'local');
    const pool = poolOf(reading);
    this.all.push(reading);
    this.#serials.set(reading, this.#added++);
    this.#room[pool] -= reading.text.length;
    while (this.#room[pool] < 0 || this.all.length > MAX_READINGS) {
      const full = this.#room[pool] < 0 ? pool : 'local';
      // An injection is the last thing to forget.
      const oldest = this.all.findIndex((each) => poolOf(each) === full && !each.hasHostileText);
      for (const gone of this.all.splice(Math.max(oldest, 0), 1)) this.#room[poolOf(gone)] += gone.text.length;
    }
  }
}
