import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { endToEnd } from './headers.ts';
import type { Protocol } from './protocols/protocol.ts';
import type { UpstreamReply } from './upstream.ts';

/** What goes back to the client. Whichever way it is written, the headers match the bytes. */
export class Answer {
  /** Fires when the client has gone, or when the upstream's reply is no longer wanted. */
  readonly signal: AbortSignal;
  readonly #abandon = new AbortController();
  readonly #response: ServerResponse;
  readonly #protocol: Protocol;

  constructor(response: ServerResponse, protocol: Protocol) {
    this.#response = response;
    this.#protocol = protocol;
    this.signal = this.#abandon.signal;
    response.sendDate = false;
    response.once('close', () => {
      if (!response.writableFinished) this.#abandon.abort();
    });
  }

  get hasBegun(): boolean {
    return this.#response.headersSent;
  }

  /** Sends the upstream's head, for a body that follows as it came or decoded and perhaps changed. */
  begin(reply: UpstreamReply, body: 'original' | 'decoded'): void {
    if (this.hasBegun) return;
    const stale = body === 'decoded' ? ['content-encoding', 'content-length'] : [];
    this.#response.writeHead(reply.status, reply.statusText, endToEnd(reply.rawHeaders, ...stale));
    // Corking lets the head share a packet with whatever part of the body is already here.
    const { socket } = this.#response;
    socket?.cork();
    this.#response.write(Buffer.alloc(0));
    process.nextTick(() => socket?.uncork());
  }

  write(bytes: Buffer | string): void {
    this.#response.write(bytes);
  }

  async drained(): Promise<void> {
    this.signal.throwIfAborted();
    if (this.#response.writableNeedDrain) await once(this.#response, 'drain', { signal: this.signal });
  }

  /**
   * Ends the response as the upstream ended its own. If that was cut off, this is cut off too, once what was written
   * has been sent.
   */
  finish(wasCut: boolean): void {
    if (wasCut) this.#response.socket?.destroySoon();
    else this.#response.end();
  }

  /** Passes a reply on as it came, starting with the chunks already taken from it. `inspect` sees the others first. */
  async relay(
    reply: UpstreamReply,
    taken: readonly Buffer[] = [],
    inspect?: (chunk: Buffer) => Promise<void>,
  ): Promise<void> {
    this.begin(reply, 'original');
    for (const chunk of taken) this.write(chunk);
    for (let chunk = await reply.body.read(); chunk; chunk = await reply.body.read()) {
      await inspect?.(chunk);
      this.write(chunk);
      await this.drained();
    }
    this.finish(reply.body.wasCut);
  }

  /** Answers with assistant text: an error status would set off retries and fallbacks to other models. */
  refuse(notice: string, isStreamed: boolean): void {
    if (this.hasBegun) return this.fail(502, notice);
    const headers = { 'content-type': isStreamed ? 'text/event-stream' : 'application/json' };
    this.#response.writeHead(200, headers).end(this.#protocol.refusal(notice, isStreamed));
    this.#abandon.abort();
  }

  /** An error of our own, in the protocol's shape. */
  fail(status: number, message: string, mayRetry = false): void {
    if (this.hasBegun) this.#response.end(this.#protocol.errorFrame(message));
    else {
      const headers = { 'content-type': 'application/json', ...(!mayRetry && { 'x-should-retry': 'false' }) };
      this.#response.writeHead(status, headers).end(this.#protocol.errorBody(status, message));
    }
    this.#abandon.abort();
  }
}
