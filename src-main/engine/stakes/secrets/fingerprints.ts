import { hash } from 'node:crypto';
import type { Range } from './shapes.ts';

/** A secret is remembered in pieces of this length, so that it is also found when it is sent bit by bit. */
export const PIECE = 10;
const MAX_PIECES_PER_SESSION = 8192;
/** All tokens of one issuer start alike, so the start of a long token is not remembered. */
const LONG_SECRET = 3 * PIECE;

/** Makes 40-bit keyed prints: 16 bits of a rolling hash, for a fast search, and 24 bits of SHA-256. */
export class Fingerprinter {
  readonly #key: string;
  readonly #base: number;
  readonly #leadingPower: number;

  constructor(key: string) {
    this.#key = key;
    this.#base = hash('sha256', key, 'buffer').readInt32LE() | 1;
    this.#leadingPower = Array.from({ length: PIECE }).reduce<number>((power) => Math.imul(power, this.#base), 1);
  }

  /** A keyed digest of a whole text. */
  digest(text: string): string {
    return hash('sha256', this.#key + text, 'hex').slice(0, 24);
  }

  piecesOf(secret: string, isWanted: (piece: string) => boolean = () => true): number[] {
    const prints: number[] = [];
    if (secret.length < PIECE) return prints;
    for (let at = secret.length >= LONG_SECRET ? PIECE : 0; at < secret.length; at += PIECE) {
      const start = Math.min(at, secret.length - PIECE);
      const piece = secret.slice(start, start + PIECE);
      if (isWanted(piece)) this.search(piece, undefined, (print) => prints.push(print));
    }
    return prints;
  }

  /** Visits the print of each piece of `text` whose rolling hash is marked in `filter`. */
  search(text: string, filter: Uint8Array | undefined, visit: (print: number, start: number) => void): void {
    // This loop sees every character of every result, so it works on locals and bytes alone.
    const base = this.#base | 0;
    const leadingPower = this.#leadingPower | 0;
    const bytes = Buffer.from(text, 'latin1');
    let rolling = 0;
    for (let end = 0; end < bytes.length; end++) {
      const leaving = end >= PIECE ? Math.imul(bytes[end - PIECE] ?? 0, leadingPower) : 0;
      rolling = (Math.imul(rolling, base) + (bytes[end] ?? 0) - leaving) | 0;
      const slot = Math.imul(rolling, base) >>> 16;
      if ((filter !== undefined && filter[slot] === 0) || end < PIECE - 1) continue;
      const start = end + 1 - PIECE;
      visit(Number.parseInt(this.digest(text.slice(start, end + 1)).slice(0, 6), 16) * 0x1_0000 + slot, start);
    }
  }
}

export interface KnownSecret extends Range {
  /** The event in which the secret was first seen. */
  source: string;
}

/** A certain secret is followed to wherever it is sent. An uncertain one is only masked, and no call is judged by it. */
type Tier = 'traced' | 'masked';

/** The secrets that a session has seen, as prints only. */
export class SecretMemory {
  readonly #sources: Record<Tier, Map<number, string>> = { traced: new Map(), masked: new Map() };
  #filter: Uint8Array | undefined;

  remember(prints: number[], source: string, tier: Tier = 'traced'): void {
    const sources = this.#sources[tier];
    for (const print of prints) {
      if (sources.has(print)) continue;
      if (sources.size >= MAX_PIECES_PER_SESSION) sources.delete(sources.keys().next().value ?? 0);
      sources.set(print, source);
      this.#filter ??= new Uint8Array(0x1_0000);
      this.#filter[print % 0x1_0000] = 1;
    }
  }

  find(text: string, fingerprinter: Fingerprinter, tier: Tier | 'all' = 'traced'): KnownSecret[] {
    const found: KnownSecret[] = [];
    if (!this.#filter || text.length < PIECE) return found;
    const { traced, masked } = this.#sources;
    fingerprinter.search(text, this.#filter, (print, start) => {
      const source = tier === 'all' ? (traced.get(print) ?? masked.get(print)) : this.#sources[tier].get(print);
      if (source !== undefined) found.push({ source, start, end: start + PIECE });
    });
    return found;
  }
}
