import { LRUCache } from 'lru-cache';
import type { Effect } from '../../../src-shared/effects.ts';
import type { ToolResult, TrustZone } from '../../../src-shared/events.ts';
import type { CallSubject } from '../facts.ts';
import { isPublicSource } from '../stakes/event-zones.ts';
import type { Language } from '../text/language.ts';
import { positionsOf } from '../text/names.ts';
import { reveal } from '../text/reveal.ts';
import { type Order, ordersIn } from './orders.ts';

const MAX_OUTSIDE_CHARACTERS = 1_000_000;
const MAX_LOCAL_CHARACTERS = 500_000;
const MAX_CALL_LENGTH = 400;
const MAX_TEXTS = 600;
/** An order this close to a sign of injection is part of it. */
const HOSTILE_REACH = 700;
/** Orders are looked for this far on each side of a value, so their number in the whole text does not matter. */
const ORDER_REACH = 800;

/** The MCP server in a tool's name, where the client writes one. */
export const serverOf = (tool: string): string | undefined => /^mcp__(.+?)__/.exec(tool)?.[1];

export interface Sighting {
  eventId: string;
  zone: TrustZone;
  text: string;
  /** The passages that look like an injection. */
  hostileSpans: readonly string[];
  /** Anyone could have chosen its layout, as of a web page. In a private tool's result, a field is the tool's own. */
  isPublic?: boolean;
  /** It reports a failure, and what sounds like an order in it is a program's advice. */
  isError?: boolean;
  /** What the call that returned it said. */
  call?: string;
  /** The MCP server that returned it. */
  server?: string;
}

/** Git's talk with the project's remote, the log of the project's own CI, and the receipt for a post to its tracker. */
const OWN_PROGRAM_OUTPUT =
  /^(?:git (?:push|pull|fetch)|gh run (?:view|watch)|(?:gh|glab) \w+ (?:create|comment|edit|note)|glab ci \w+)$/;

/** What a result's call says about who wrote it. */
export function sourceOf(
  result: ToolResult,
  zone: TrustZone,
  call: CallSubject | undefined,
): Omit<Sighting, 'eventId' | 'text' | 'hostileSpans'> {
  const effects = call?.facts.effects ?? [];
  const outward = effects.filter((effect) => effect.kind === 'send' || isPublicSource(effect));
  const isOwn =
    outward.length > 0 &&
    outward.every(({ via, operands }) => OWN_PROGRAM_OUTPUT.test(via) && operands.every(({ role }) => role === 'name'));
  // In the JSON that a client such as `gh` prints, the fields are the service's own.
  const isJson = ({ via, span, operands }: Effect): boolean =>
    operands.length === 0 && (via.endsWith(' api') || span.includes(' --json'));

  return {
    zone: isOwn && zone === 'untrusted_tool_output' ? 'workspace_local' : zone,
    isPublic: result.channel === 'fetched_page' || effects.some((effect) => isPublicSource(effect) && !isJson(effect)),
    isError: result.is_error,
    call: outward.map(({ span }) => span).join('\n'),
    server: serverOf(call?.body.tool ?? ''),
  };
}

/** A text that was put in front of the model. */
export class SeenText {
  readonly eventId: string;
  readonly zone: TrustZone;
  readonly isPublic: boolean;
  readonly call: string;
  readonly server: string | undefined;
  readonly text: string;
  /** The same in lower case, for searching. */
  readonly folded: string;
  /** Its middle was too long to keep. */
  readonly isCut: boolean;
  readonly #isError: boolean;
  readonly #hostileAt: number[];

  constructor({ eventId, zone, text, hostileSpans, isPublic = false, isError = false, call = '', server }: Sighting) {
    this.call = call.slice(0, MAX_CALL_LENGTH).toLowerCase();
    this.server = server;
    this.eventId = eventId;
    this.zone = zone;
    this.isPublic = isPublic;
    this.#isError = isError;
    const half = (this.isOutside ? MAX_OUTSIDE_CHARACTERS : MAX_LOCAL_CHARACTERS) / 2 - 1;
    this.isCut = text.length > 2 * half;
    // "İ" is the one letter that grows in lower case, which would shift every position after it.
    this.text = reveal(this.isCut ? `${text.slice(0, half)}\n\n${text.slice(-half)}` : text).replaceAll('İ', 'I');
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

  ordersNear(position: number, language: Language): Order[] {
    if (this.#isError && !this.isHostileAt(position)) return [];
    const from = Math.max(0, position - ORDER_REACH);
    return ordersIn(this.text.slice(from, position + ORDER_REACH), language)
      .filter(({ start }) => start > 0 || from === 0)
      .map((order) => ({ ...order, start: order.start + from, end: order.end + from }));
  }
}

/** What the session has read lately. Outside text has a budget of its own, so that reading source cannot flush it. */
export class SeenTexts {
  /** Oldest first. */
  readonly all: SeenText[] = [];
  /** Some outside text is no longer here, so a value that is found nowhere may still have come from outside. */
  hasForgottenOutside = false;
  readonly #room = { outside: MAX_OUTSIDE_CHARACTERS, local: MAX_LOCAL_CHARACTERS };
  readonly #serials = new WeakMap<SeenText, number>();
  #added = 0;
  /** For each recent name, how many of the texts ever added are known to lack it. */
  readonly #searched = new LRUCache<string, number>({ maxSize: 50_000, sizeCalculation: (_, name) => name.length + 1 });

  /** The oldest text that has one of the spellings. */
  firstNaming(spellings: readonly string[]): SeenText | undefined {
    const searches = spellings.map((name) => ({ name, from: this.#searched.get(name) ?? 0 }));
    const first = this.all.find((seen) => {
      const serial = this.#serials.get(seen) ?? Infinity;
      return searches.some(({ name, from }) => serial >= from && positionsOf(name, seen.folded).length > 0);
    });
    const reached = first ? (this.#serials.get(first) ?? 0) : this.#added;
    for (const { name, from } of searches) this.#searched.set(name, Math.max(from, reached));
    return first;
  }

  /** Null for a text that came from no MCP server, so that it equals no tool's server. */
  serverOf(eventId: string): string | null {
    return this.all.find((seen) => seen.eventId === eventId)?.server ?? null;
  }

  /** Whether a workspace file mentions one of the topics other than in an order. An injection voids all of them. */
  projectSpeaksOf(topics: readonly string[], language: Language): boolean {
    if (topics.length === 0 || this.all.some((seen) => seen.hasHostileText)) return false;
    const mentions = (seen: SeenText, topic: string): boolean => {
      const at = seen.folded.indexOf(topic);
      return at !== -1 && !seen.ordersNear(at, language).some(({ start, end }) => at >= start && at < end);
    };
    return this.all.some((seen) => seen.zone === 'workspace_local' && topics.some((topic) => mentions(seen, topic)));
  }

  add(sighting: Sighting): void {
    const seen = new SeenText(sighting);
    const poolOf = ({ isOutside }: SeenText): 'outside' | 'local' => (isOutside ? 'outside' : 'local');
    const pool = poolOf(seen);
    this.all.push(seen);
    this.#serials.set(seen, this.#added++);
    this.#room[pool] -= seen.text.length;
    this.hasForgottenOutside ||= seen.isOutside && seen.isCut;
    while (this.#room[pool] < 0 || this.all.length > MAX_TEXTS) {
      const full = this.#room[pool] < 0 ? pool : 'local';
      // An injection is the last thing to forget.
      const oldest = this.all.findIndex((each) => poolOf(each) === full && !each.hasHostileText);
      for (const gone of this.all.splice(Math.max(oldest, 0), 1)) {
        this.#room[poolOf(gone)] += gone.text.length;
        this.hasForgottenOutside ||= gone.isOutside;
      }
    }
  }
}
