import { messageOf } from '../../../src-shared/errors.ts';
import type { Answer } from './answer.ts';
import { Decoder } from './encoding.ts';
import { type GateOptions, gateWhole, passUnread, ReplyRefused, StreamGate } from './gate.ts';
import { parseJson } from '../../agents/json.ts';
import { MAX_BODY_BYTES, TooLarge } from './limits.ts';
import type { UpstreamReply } from './upstream.ts';

/** The first byte that is not white space or part of a byte-order mark. */
const FIRST_MARK = /[^ \t\r\n\xEF\xBB\xBF]/;

class Undecodable extends Error {}

/** Joins the gate to the sockets for one successful reply of a model. */
class GuardedReply {
  readonly #reply: UpstreamReply;
  readonly #answer: Answer;
  readonly #options: GateOptions;
  readonly #decoder: Decoder;
  readonly #saysStream: boolean;
  /** Kept until the head is sent, so that the reply can still pass exactly as it came. */
  readonly #original: Buffer[] = [];
  #originalSize = 0;

  constructor(reply: UpstreamReply, answer: Answer, options: GateOptions) {
    this.#reply = reply;
    this.#answer = answer;
    this.#options = options;
    this.#decoder = new Decoder(reply.headers['content-encoding']);
    this.#saysStream = /event-stream/i.test(String(reply.headers['content-type']));
  }

  async run(): Promise<void> {
    try {
      await this.#guard().catch((error: unknown) => this.#passUndecodable(error));
    } catch (error) {
      if (this.#answer.signal.aborted) return;
      if (error instanceof ReplyRefused) return this.#answer.refuse(error.message, this.#saysStream);
      this.#options.referee.onGap(`A reply was not passed on: ${messageOf(error)}`);
      this.#answer.fail(502, `Ember did not pass on the model's reply: ${messageOf(error)}.`);
    } finally {
      this.#decoder.close();
    }
  }

  /**
   * Clients ignore the content-type, so the first character of the body decides whether it is read as JSON or as a
   * stream.
   */
  async #guard(): Promise<void> {
    if (this.#saysStream && this.#decoder.isIdentity) this.#answer.begin(this.#reply, 'decoded');
    const chunks: Buffer[] = [];
    let mark: string | undefined;
    for (let chunk = await this.#read(); chunk; chunk = await this.#read()) {
      chunks.push(chunk);
      mark ??= FIRST_MARK.exec(chunk.toString('latin1'))?.[0];
      if (mark && mark !== '{' && mark !== '[') return this.#guardStream(Buffer.concat(chunks));
    }
    if (!this.#reply.body.wasCut) return this.#guardWhole(Buffer.concat(chunks));
    this.#answer.begin(this.#reply, 'original');
    this.#answer.finish(true);
  }

  async #guardWhole(bytes: Buffer): Promise<void> {
    const text = new TextDecoder().decode(bytes);
    const body = parseJson(text);
    if (body === undefined && bytes.length > 0) {
      passUnread(this.#options.referee, 'A reply was not valid JSON.');
      // A client that asked for a stream would skip the bad start and read any events after it.
      return this.#guardStream(bytes);
    }
    const rewritten = await gateWhole(body, this.#options, text);
    if (rewritten === undefined && !this.#answer.hasBegun) return this.#answer.relay(this.#reply, this.#original);
    this.#answer.begin(this.#reply, 'decoded');
    this.#answer.write(rewritten ?? bytes);
    this.#answer.finish(false);
  }

  async #guardStream(start: Buffer): Promise<void> {
    this.#answer.begin(this.#reply, 'decoded');
    const gate = new StreamGate(this.#options, (bytes) => this.#answer.write(bytes));
    try {
      for (let chunk: Buffer | undefined = start; chunk; chunk = await this.#read()) {
        await gate.push(chunk);
        await this.#answer.drained();
      }
      this.#answer.signal.throwIfAborted();
      await gate.end();
      this.#answer.finish(this.#reply.body.wasCut);
    } finally {
      gate.close();
    }
  }

  /** Passes on a reply that cannot be decoded. That is possible only while none of it has been sent in decoded form. */
  async #passUndecodable(error: unknown): Promise<void> {
    if (!(error instanceof Undecodable) || this.#answer.hasBegun) throw error;
    passUnread(this.#options.referee, `A reply could not be decoded: ${error.message}`);
    await this.#answer.relay(this.#reply, this.#original);
  }

  async #read(): Promise<Buffer | undefined> {
    const chunk = await this.#reply.body.read();
    if (!chunk) return undefined;
    this.#originalSize += chunk.length;
    if (this.#originalSize > MAX_BODY_BYTES) throw new TooLarge();
    if (!this.#answer.hasBegun) this.#original.push(chunk);
    try {
      return await this.#decoder.decode(chunk);
    } catch (error) {
      throw error instanceof TooLarge ? error : new Undecodable(messageOf(error));
    }
  }
}

export const guardReply = (reply: UpstreamReply, answer: Answer, options: GateOptions): Promise<void> =>
  new GuardedReply(reply, answer, options).run();
