import { messageOf } from '../../../src-shared/errors.ts';
import { NOTICE_PREFIX } from '../../../src-shared/notices.ts';
import type { FinalVerdict } from '../../../src-shared/observations.ts';
import { holdsCall, UNREAD_CALL } from './call-marks.ts';
import { type Frame, FrameSplitter } from './frames.ts';
import type { Decision } from '../../agents/blocks.ts';
import { parseJson } from '../../agents/json.ts';
import type { Finished, Protocol, Provided, ReplyPart, ReplyCall, Slot, StreamReader } from './protocols/protocol.ts';

const KEEP_ALIVE_MS = 10_000;
/**
 * Keep-alives stop after this many without a byte from the upstream. More would only hide a stall from the client's own
 * timeout.
 */
const MAX_KEEP_ALIVES_IN_SILENCE = 12;

/** What the gate calls to have a reply's calls judged and its text recorded. */
export interface Referee {
  /** `signal` fires when the client has gone. */
  judge: (call: ReplyCall, signal: AbortSignal) => FinalVerdict | Promise<FinalVerdict>;
  onText: (text: string) => void;
  onProvided?: (provided: Provided) => void;
  onDecision?: (decision: Decision) => void;
  /** Something went unjudged. It passes unless the verdict says deny. */
  onGap: (reason: string) => FinalVerdict;
}

export interface GateOptions {
  protocol: Protocol;
  referee: Referee;
  signal: AbortSignal;
}

/** The rest of a reply may not pass. The message is the notice for the agent. */
export class ReplyRefused extends Error {}

const noticeOf = (verdict: FinalVerdict): string =>
  verdict.notice ?? `${NOTICE_PREFIX} a reply that it could not check.`;

/** Reports a gap, and throws `ReplyRefused` when the monitor is set to fail closed. */
export function passUnread(referee: Referee, reason: string): void {
  const verdict = referee.onGap(reason);
  if (verdict.action === 'deny') throw new ReplyRefused(noticeOf(verdict));
}

/** The verdicts on the calls of one reply. */
class ReplyVerdicts {
  readonly judged = new Set<Slot>();
  readonly stops = new Map<Slot, string>();
  readonly #options: GateOptions;
  #hasUnreadCall = false;

  constructor(options: GateOptions) {
    this.#options = options;
  }

  read(reader: () => ReplyPart | undefined): ReplyPart | undefined {
    try {
      return reader();
    } catch (error) {
      passUnread(this.#options.referee, `A reply could not be read: ${messageOf(error)}`);
      return undefined;
    }
  }

  /**
   * Reports a gap if text that is about to pass unjudged seems to hold a call. It does so at most once for each reply.
   */
  noticeUnread(text: string, json?: string): void {
    if (this.#hasUnreadCall || !holdsCall(text, json)) return;
    passUnread(this.#options.referee, UNREAD_CALL);
    this.#hasUnreadCall = true;
  }

  /** `beforeWaiting` runs only when a verdict is not ready at once. */
  async settle(finished: readonly Finished[], beforeWaiting?: () => void): Promise<void> {
    const { referee, signal } = this.#options;
    for (const block of finished) {
      let verdict: FinalVerdict | undefined;
      try {
        if (block.type === 'text') referee.onText(block.text);
        else if (block.type !== 'call') referee.onProvided?.(block);
        const answer = block.type === 'call' ? referee.judge(block.call, signal) : undefined;
        if (answer instanceof Promise) beforeWaiting?.();
        verdict = await answer;
      } catch (error) {
        signal.throwIfAborted();
        verdict = referee.onGap(`A reply could not be judged: ${messageOf(error)}`);
      }
      signal.throwIfAborted();
      if (block.type !== 'call') continue;
      if (verdict?.action === 'deny') this.stops.set(block.slot, noticeOf(verdict));
      this.judged.add(block.slot);
    }
  }
}

/** Judges the calls of an unstreamed reply. Resolves with the body to send instead, or undefined when it is clean. */
export async function gateWhole(
  body: unknown,
  options: GateOptions,
  text = JSON.stringify(body),
): Promise<string | undefined> {
  const verdicts = new ReplyVerdicts(options);
  const part = verdicts.read(() => options.protocol.readWhole(body));
  await verdicts.settle(part?.finished ?? []);
  for (const decision of part?.decisions ?? []) options.referee.onDecision?.(decision);
  const rewritten = part?.rewrite?.(verdicts.stops);
  if (part && verdicts.judged.size === 0) verdicts.noticeUnread(rewritten ?? text);
  return rewritten;
}

interface Queued extends Frame {
  part: ReplyPart | undefined;
}

/**
 * Bytes in, bytes out. Frames leave in the order they came: one that carries part of a call waits for the call's
 * verdict, and later ones wait behind it. Await each `push` and `end` before the next.
 */
export class StreamGate {
  readonly #options: GateOptions;
  readonly #write: (bytes: Buffer) => void;
  readonly #splitter = new FrameSplitter();
  readonly #reader: StreamReader;
  readonly #verdicts: ReplyVerdicts;
  #queue: Queued[] = [];
  #keepAlive: NodeJS.Timeout | undefined;
  #keepAlivesLeft = 0;

  constructor(options: GateOptions, write: (bytes: Buffer) => void) {
    this.#options = options;
    this.#write = write;
    this.#reader = options.protocol.readStream();
    this.#verdicts = new ReplyVerdicts(options);
  }

  async push(chunk: Buffer): Promise<void> {
    // A verdict may take minutes but always comes, so there is no limit on keep-alives while one is awaited.
    this.#keepAlivesLeft = Infinity;
    await this.#admit(this.#splitter.push(chunk));
    this.#keepAlivesLeft = MAX_KEEP_ALIVES_IN_SILENCE;
    this.#release();
  }

  /** The stream is over, whole or cut. A call that never finished is dropped, and what waited behind it is sent. */
  async end(): Promise<void> {
    this.#keepAlivesLeft = Infinity;
    const last = this.#splitter.end();
    const isHalfAnEvent = last.event?.data.startsWith('{') && parseJson(last.event.data) === undefined;
    if (!isHalfAnEvent) await this.#admit([last]);
    this.#queue = this.#queue.filter((queued) => !this.#isHeld(queued));
    this.#release();
  }

  /** Stops the keep-alives of a stream that is given up. */
  close(): void {
    clearInterval(this.#keepAlive);
    this.#keepAlive = undefined;
  }

  async #admit(frames: Frame[]): Promise<void> {
    for (const { bytes, event } of frames) {
      const part = event && this.#verdicts.read(() => this.#reader(event));
      this.#queue.push({ bytes, event, part });
      if (part?.finished?.length) await this.#verdicts.settle(part.finished, () => this.#release());
      for (const decision of part?.decisions ?? []) this.#options.referee.onDecision?.(decision);
    }
  }

  #isHeld({ part }: Queued): boolean {
    return part?.holds?.some((slot) => !this.#verdicts.judged.has(slot)) ?? false;
  }

  #release(): void {
    const firstHeld = this.#queue.findIndex((queued) => this.#isHeld(queued));
    const ready = this.#queue.splice(0, firstHeld === -1 ? this.#queue.length : firstHeld);
    const output = Buffer.concat(
      ready.map(({ bytes, event, part }) => {
        const rewritten = part?.rewrite?.(this.#verdicts.stops);
        if (rewritten === undefined && !part?.holds?.length) this.#verdicts.noticeUnread(bytes.toString(), event?.data);
        return rewritten === undefined ? bytes : Buffer.from(rewritten);
      }),
    );
    if (output.length > 0) this.#write(output);
    if (firstHeld === -1) this.close();
    else this.#keepAlive ??= setInterval(() => this.#keepClientWaiting(), KEEP_ALIVE_MS);
  }

  #keepClientWaiting(): void {
    if (this.#keepAlivesLeft-- > 0) this.#write(Buffer.from(this.#options.protocol.keepAlive));
  }
}
