import { NOTICE_PREFIX } from '../../../src-shared/notices.ts';
import { objectOf } from '../../agents/json.ts';
import { ClientMessages } from './client-messages.ts';
import { Connection, type Fate, type Report } from './connection.ts';
import { textOf } from './content.ts';
import { MAX_LINE_BYTES, piecesOf } from './lines.ts';
import { lineOf, type ParsedLine, parseLine } from './parse-line.ts';
import { parseError, refusal, replyTo } from './replies.ts';
import { ServerMessages } from './server-messages.ts';
import { type Ends, endsOf, idIn, resemblesMessage } from './unparsed.ts';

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
function remainderOf(line: Buffer, parsed: ParsedLine, fates: Fate[]): Buffer | string | undefined {
  if (!parsed.isAmbiguous && fates.every(({ rewrite, refuse }) => !rewrite && !refuse)) return line;
  const kept = parsed.exact().flatMap((message, at) => {
    const { rewrite, refuse } = fates[at] ?? {};
    return refuse ? [] : [rewrite ? rewrite(objectOf(message)) : message];
  });
  return kept.length > 0 || fates.length === 0 ? lineOf(kept, parsed.isBatch) : undefined;
}

/** Carries the lines of one MCP connection, each only after it has been judged. */
export class Relay {
  readonly #options: RelayOptions;
  readonly #clientMessages: ClientMessages;
  readonly #serverMessages: ServerMessages;
  #isKilled = false;

  constructor(options: RelayOptions) {
    this.#options = options;
    const connection = new Connection(options.server, options.report);
    this.#clientMessages = new ClientMessages(connection);
    this.#serverMessages = new ServerMessages(connection);
  }

  /** Lines keep their order, except that a held call lets later ones by: one of them may cancel it. */
  async pumpClient(stream: AsyncIterable<Buffer>): Promise<void> {
    const waiting = new Set<Promise<void>>();
    await this.#pump(stream, 'request', async (line) => {
      const { promise: yielded, resolve: yieldTurn } = Promise.withResolvers<void>();
      const done = this.#fromClient(line, yieldTurn).finally(() => waiting.delete(done));
      waiting.add(done);
      await Promise.race([done, yielded]);
    });
    this.#clientMessages.abandon();
    await Promise.all(waiting);
  }

  pumpServer(stream: AsyncIterable<Buffer>): Promise<void> {
    return this.#pump(stream, 'reply', (line) => this.#fromServer(line));
  }

  async #pump(
    stream: AsyncIterable<Buffer>,
    carries: 'request' | 'reply',
    relay: (line: Buffer) => Promise<void>,
  ): Promise<void> {
    const onward = carries === 'request' ? this.#options.toServer : this.#options.toClient;
    let dropped: Ends | undefined;
    for await (const piece of piecesOf(stream, this.#options.maxLineBytes)) {
      if (this.#isKilled) return;
      if ('line' in piece) {
        await (isBlank(piece.line) ? onward(piece.line) : relay(piece.line));
        continue;
      }
      const { overflow, isFirst, isLast } = piece;
      if (isFirst) dropped = (await this.#refuses(overflow, TOO_LONG)) ? endsOf(overflow) : undefined;
      else if (dropped) dropped = endsOf(overflow, dropped);
      if (!dropped) await onward(overflow);
      else if (isLast) await this.#sayUnread(TOO_LONG, idIn(dropped, carries));
    }
  }

  /** Records a line that cannot be read. */
  async #refuses(line: Buffer, reason: string): Promise<boolean> {
    const { report, isStrict } = this.#options;
    const { action } = await report({ kind: 'unreadable', text: line.toString('utf8', 0, KEPT_OF_UNREADABLE), reason });
    return isStrict || action === 'deny';
  }

  /**
   * Tells the client that a line was refused. The id matters: without it, the client would go on waiting for its
   * answer.
   */
  #sayUnread(reason: string, id?: unknown): Promise<void> {
    return this.#options.toClient(lineOf([parseError(reason, id)], false));
  }

  async #fromClient(line: Buffer, yieldTurn: () => void): Promise<void> {
    const { toServer, toClient, onRefusal } = this.#options;
    const parsed = parseLine(line);
    if ('reason' in parsed) {
      return (await this.#refuses(line, parsed.reason)) ? this.#sayUnread(parsed.reason) : toServer(line);
    }

    const fates: Fate[] = [];
    for (const message of parsed.messages) fates.push(await this.#clientMessages.judge(message, yieldTurn));
    if (this.#isKilled) return;
    const isRefused = fates.some(({ refuse }) => refuse);
    this.#isKilled = onRefusal !== undefined && fates.some(({ refuse, isCancelled }) => refuse && !isCancelled);

    const remainder = this.#isKilled ? undefined : remainderOf(line, parsed, fates);
    if (remainder !== undefined) await toServer(remainder);
    if (!isRefused) return;
    const replies = parsed
      .exact()
      .map(objectOf)
      .flatMap((message, at) => fates[at]?.refuse?.(message) ?? (this.#isKilled ? cutShort(message) : []));
    if (replies.length > 0) await toClient(lineOf(replies, parsed.isBatch));
    if (this.#isKilled) onRefusal?.();
  }

  async #fromServer(line: Buffer): Promise<void> {
    const { toClient, toServer } = this.#options;
    const parsed = parseLine(line);
    if ('reason' in parsed) {
      const { reason, value } = parsed;
      // The client ignores a banner or a log line, so those may pass. It may act on JSON, which therefore must not pass
      // unread.
      if ((value !== undefined || resemblesMessage(line)) && (await this.#refuses(line, reason))) {
        const { id = idIn(endsOf(line), 'reply') } = objectOf(value);
        return this.#sayUnread(reason, typeof id === 'object' ? null : id);
      }
      await this.#serverMessages.overhear(value === undefined ? line.toString() : textOf(value));
      return toClient(line);
    }
    const fates: Fate[] = [];
    for (const message of parsed.messages) fates.push(await this.#serverMessages.judge(message));
    await toClient(remainderOf(line, parsed, fates) ?? '');
    const replies = fates.flatMap(({ refuse }, at) => refuse?.(objectOf(parsed.exact()[at])) ?? []);
    // Not awaited: a server that is busy writing may read nothing until its output has been taken.
    if (replies.length > 0) void toServer(lineOf(replies, parsed.isBatch));
  }
}

/** The answer to a request in a batch that was ended because another of its requests was stopped. */
const cutShort = ({ id, method }: Record<string, unknown>): unknown[] =>
  id === undefined || method === undefined ? [] : [replyTo({ id }, refusal(`${NOTICE_PREFIX} this session.`, false))];
