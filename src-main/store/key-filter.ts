const BITS = 2 ** 19;

function bitOf(key: string): number {
  let hash = 0;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x0100_0193);
  return (hash ^ (hash >>> 15)) & (BITS - 1);
}

/**
 * A filter of fixed size that can tell when a key is certainly new. Nearly every key is, so most lookups need no query.
 */
export class KeyFilter {
  readonly #bytes = new Uint8Array(BITS / 8);

  add(key: string): void {
    const bit = bitOf(key);
    this.#bytes[bit >> 3] = (this.#bytes[bit >> 3] ?? 0) | (1 << (bit & 7));
  }

  mayHave(key: string): boolean {
    const bit = bitOf(key);
    return ((this.#bytes[bit >> 3] ?? 0) & (1 << (bit & 7))) !== 0;
  }
}
