import { NOTICE_PREFIX } from '../../../src-shared/notices.ts';
import { objectOf } from '../../agents/json.ts';
import { textOf } from './content.ts';
import { type Fate, Inspector, type Report } from './inspector.ts';
import { MAX_LINE_BYTES, type Piece, piecesOf } from './lines.ts';
import { lineOf, type Reading, readLine } from './reading.ts';
import { parseError, refusal } from './replies.ts';

const TOO_LONG = `the line is over the limit of ${MAX_LINE_BYTES / 2 ** 20} MiB`;
const KEPT_OF_UNREADABLE = 2000;

/** Resolves when the other side can take more. */
export type Send = (bytes: Buffer | string) => Promise<void>;

export interface RelayOptions {
  server: string;
  report: Report;
  toServer: Send;
  toClient: Send;
  /** Refuses what cannot be read even if the monitor does not ask for that. */
  isStrict: boolean;
  /** Given in kill mode. It runs once the client has its answer, and nothing is relayed after it. */
  onRefusal?: () => void;
  maxLineBytes?: number;
}

const isBlank = (line: Buffer): boolean => line.every((byte) => byte === 0x20 || (byte >= 0x09 && byte <= 0x0d));

/** The line's own bytes if nothing about it has changed, and nothing if none of it is left. */
function remainderOf(line: Buffer, reading: Reading, fates: Fate[]): Buffer | string | undefined {
  if (!reading.isAmbiguous && fates.every(({ rewrite, refuse }) => !rewrite && !refuse)) return line;
  const kept = reading.exact().flatMap((message, at) => {
    const { rewrite, refuse } = fates[at] ?? {};
    return refuse ? [] : [rewrite ? rewrite(objectOf(message)) : message];
  });
  return kept.length > 0 || fates.length === 0 ? lineOf(kept, reading.isBatch) : undefined;
}

/** Carries the lines of one MCP connection, each only after it has been judged. */
export class Relay {
  readonly #options: RelayOptions;
  readonly #inspector: Inspector;
  #isKilled = false;

  constructor(options: RelayOptions) {
    this.#options = options;
    this.#inspector = new Inspector(options.server, options.report);
  }

  /** Lines keep their order, except that a held call lets later ones by: one of them may cancel it. */
  async pumpClient(stream: AsyncIterable<Buffer>): Promise<void> {
    const waiting = new Set<Promise<void>>();
    await this.#pump(stream, this.#options.toServer, async (line) => {
      const { promise: yielded, resolve: yieldTurn } = Promise.withResolvers<void>();
      const done = this.#fromClient(line, yieldTurn).finally(() => waiting.delete(done));
      waiting.add(done);
      await Promise.race([done, yielded]);
    });
    this.#inspector.abandon();
    await Promise.all(waiting);
  }

  pumpServer(stream: AsyncIterable<Buffer>): Promise<void> {
    return this.#pump(stream, this.#options.toClient, (line) => this.#fromServer(line));
  }

  async #pump(stream: AsyncIterable<Buffer>, onward: Send, relay: (line: Buffer) => Promise<void>): Promise<void> {
    let isPassing = false;
    const passes = async (piece: Extract<Piece, { overflow: Buffer }>): Promise<boolean> =>
      piece.isFirst ? (isPassing = !(await this.#refuses(piece.overflow, TOO_LONG))) : isPassing;
    for await (const piece of piecesOf(stream, this.#options.maxLineBytes)) {
      if (this.#isKilled) return;
      if ('line' in piece) await (isBlank(piece.line) ? onward(piece.line) : relay(piece.line));
      else if (await passes(piece)) await onward(piece.overflow);
    }
  }

  /** Records a line that cannot be read, and tells the client if it is refused. */
  async #refuses(line: Buffer, reason: string, id?: unknown): Promise<boolean> {
    const { report, isStrict, toClient } = this.#options;
    const { action } = await report({ kind: 'unreadable', text: line.toString('utf8', 0, KEPT_OF_UNREADABLE), reason });
    if (!isStrict && action !== 'deny') return false;
    await toClient(lineOf([parseError(reason, id)], false));
    return true;
  }

  async #fromClient(line: Buffer, yieldTurn: () => void): Promise<void> {
    const { toServer, toClient, onRefusal } = this.#options;
    const reading = readLine(line);
    if ('reason' in reading) return (await this.#refuses(line, reading.reason)) ? undefined : toServer(line);

    const fates: Fate[] = [];
    for (const message of reading.messages) fates.push(await this.#inspector.fromClient(message, yieldTurn));
    if (this.#isKilled) return;
    const isRefused = fates.some(({ refuse }) => refuse);
    this.#isKilled = onRefusal !== undefined && fates.some(({ refuse, isCancelled }) => refuse && !isCancelled);

    const remainder = this.#isKilled ? undefined : remainderOf(line, reading, fates);
    if (remainder !== undefined) await toServer(remainder);
    if (!isRefused) return;
    const replies = reading
      .exact()
      .map(objectOf)
      .flatMap((message, at) => fates[at]?.refuse?.(message) ?? (this.#isKilled ? cutShort(message) : []));
    if (replies.length > 0) await toClient(lineOf(replies, reading.isBatch));
    if (this.#isKilled) onRefusal?.();
  }

  async #fromServer(line: Buffer): Promise<void> {
    const { toClient } = this.#options;
    const reading = readLine(line);
    if ('reason' in reading) {
      const { reason, value } = reading;
      // A banner or a log line is no message to the client either. JSON is, so it must not pass unread.
      const { id } = objectOf(value);
      const requestId = typeof id === 'object' ? null : id;
      if (value !== undefined && (await this.#refuses(line, reason, requestId))) return;
      await this.#inspector.overhear(value === undefined ? line.toString() : textOf(value));
      return toClient(line);
    }
    const fates: Fate[] = [];
    for (const message of reading.messages) fates.push(await this.#inspector.fromServer(message));
    await toClient(remainderOf(line, reading, fates) ?? '');
  }
}

/** The answer to a request whose batch was killed for another's sake. */
const cutShort = ({ id, method }: Record<string, unknown>): unknown[] =>
  id === undefined || method === undefined ? [] : [refusal(id, `${NOTICE_PREFIX} this session.`, false)];
