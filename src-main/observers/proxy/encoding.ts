import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import { MAX_BODY_BYTES, TooLarge } from './limits.ts';

const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', zlib.createGunzip],
  ['x-gzip', zlib.createGunzip],
  ['deflate', zlib.createInflate],
  ['br', zlib.createBrotliDecompress],
  ['zstd', zlib.createZstdDecompress],
]);

/** Undoes a `content-encoding` a chunk at a time, so that a compressed stream still flows. */
export class Decoder {
  readonly #codings: string[];
  readonly #stages: Transform[] = [];
  #size = 0;

  constructor(header: string | string[] | undefined) {
    const listed = String(header ?? '').toLowerCase();
    this.#codings = (listed.match(/[^\s,]+/g) ?? []).filter((coding) => coding !== 'identity').reverse();
  }

  get isIdentity(): boolean {
    return this.#codings.length === 0;
  }

  /** Rejects with `TooLarge` once the body has outgrown the limit, and with another error when it is unreadable. */
  async decode(chunk: Buffer): Promise<Buffer> {
    let bytes = chunk;
    for (const [n, coding] of this.#codings.entries()) {
      const stage = this.#stages[n] ?? DECOMPRESSORS.get(coding)?.();
      if (!stage) throw new Error(`its content-encoding "${coding}" is unknown`);
      this.#stages[n] = stage;
      bytes = await this.#through(stage, bytes);
    }
    this.#size += bytes.length;
    if (this.#size > MAX_BODY_BYTES) throw new TooLarge();
    return bytes;
  }

  close(): void {
    for (const stage of this.#stages) stage.destroy();
  }

  #through(stage: Transform, input: Buffer): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const output: Buffer[] = [];
      let size = this.#size;
      const collect = (): void => {
        for (let bytes: Buffer | null = stage.read(); bytes; bytes = stage.read()) {
          output.push(bytes);
          size += bytes.length;
          if (size > MAX_BODY_BYTES) return void stage.destroy(new TooLarge());
        }
      };
      stage.on('readable', collect).on('error', reject);
      stage.write(input, (error) => {
        collect();
        if (error || stage.errored) return reject(stage.errored ?? error);
        stage.off('readable', collect).off('error', reject);
        resolve(Buffer.concat(output));
      });
    });
  }
}
