import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import { MAX_BODY_BYTES, TooLarge } from './limits.ts';

type Decompressor = Transform & zlib.Zlib;

const DECOMPRESSORS = new Map<string, () => Decompressor>([
  ['gzip', zlib.createGunzip],
  ['x-gzip', zlib.createGunzip],
  ['deflate', zlib.createInflate],
  ['br', zlib.createBrotliDecompress],
  ['zstd', zlib.createZstdDecompress],
]);

/** All that `input` adds to the output. Rejects as soon as that is more than `room` bytes. */
function feed(stream: Decompressor, input: Buffer, room: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const output: Buffer[] = [];
    let size = 0;
    const collect = (): void => {
      for (let bytes: Buffer | null = stream.read(); bytes; bytes = stream.read()) {
        output.push(bytes);
        size += bytes.length;
        if (size > room) return void stream.destroy(new TooLarge());
      }
    };
    stream.on('readable', collect).on('error', reject);
    stream.write(input, (error) => {
      collect();
      if (error || stream.errored) return reject(stream.errored ?? error);
      stream.off('readable', collect).off('error', reject);
      resolve(Buffer.concat(output));
    });
  });
}

/** One coding of a body. */
class Layer {
  readonly #coding: string;
  #stream: Decompressor | undefined;
  #room = MAX_BODY_BYTES;

  constructor(coding: string) {
    this.#coding = coding;
  }

  async decode(chunk: Buffer): Promise<Buffer> {
    const output: Buffer[] = [];
    for (let rest = chunk; rest.length > 0; ) {
      const stream = (this.#stream ??= DECOMPRESSORS.get(this.#coding)?.());
      if (!stream) throw new Error(`its content-encoding "${this.#coding}" is unknown`);
      const before = stream.bytesWritten;
      const bytes = await feed(stream, rest, this.#room);
      output.push(bytes);
      this.#room -= bytes.length;
      // A zstd body may be many frames, and Node stops after one. What follows the end of another coding is padding.
      if (this.#coding !== 'zstd') break;
      rest = rest.subarray(stream.bytesWritten - before);
      if (rest.length > 0) this.close();
    }
    return Buffer.concat(output);
  }

  close(): void {
    this.#stream?.destroy();
    this.#stream = undefined;
  }
}

/** Undoes a `content-encoding` a chunk at a time, so that a compressed stream still flows. */
export class Decoder {
  readonly #layers: Layer[];

  constructor(header: string | string[] | undefined) {
    const listed = String(header ?? '').toLowerCase();
    const codings: string[] = listed.match(/[^\s,]+/g) ?? [];
    this.#layers = codings.filter((coding) => coding !== 'identity').map((coding) => new Layer(coding));
  }

  get isIdentity(): boolean {
    return this.#layers.length === 0;
  }

  /** Rejects with `TooLarge` once the output has outgrown the limit, and with another error when it is unreadable. */
  async decode(chunk: Buffer): Promise<Buffer> {
    let bytes = chunk;
    for (const layer of this.#layers.toReversed()) bytes = await layer.decode(bytes);
    return bytes;
  }

  close(): void {
    for (const layer of this.#layers) layer.close();
  }
}
