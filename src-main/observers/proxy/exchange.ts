import type { IncomingMessage } from 'node:http';
import type { Dispatcher } from 'undici';
import { codeOf, messageOf } from '../../../src-shared/errors.ts';
import { inertLine } from '../../../src-shared/inert-text.ts';
import { amendRequest } from './amend.ts';
import type { Answer } from './answer.ts';
import type { HistoryDiffer } from './differ.ts';
import { Decoder } from './encoding.ts';
import type { Referee } from './gate.ts';
import { guardReply } from './guard-reply.ts';
import { objectOf, isObject } from '../../agents/json.ts';
import { MAX_BODY_BYTES, TooLarge } from './limits.ts';
import { DEFAULT_PROTOCOL } from './protocols/index.ts';
import type { Protocol } from './protocols/protocol.ts';
import { RequestParser } from './request-parser.ts';
import type { Destination } from './routing.ts';
import { relayUnread } from './unread-reply.ts';
import { type Forwarding, forward, type UpstreamReply } from './upstream.ts';

export interface Exchange {
  request: IncomingMessage;
  answer: Answer;
  destination: Destination;
  dispatcher: Dispatcher;
  onProblem: (line: string) => void;
}

type Sending = Pick<Forwarding, 'body' | 'isAmended'>;

/** Undefined when the upstream gave no answer, which the client has then been told. */
async function ask(exchange: Exchange, sending: Sending): Promise<UpstreamReply | undefined> {
  const { request, answer, destination, dispatcher, onProblem } = exchange;
  try {
    return await forward(dispatcher, { destination, request, signal: answer.signal, ...sending });
  } catch (error) {
    if (answer.signal.aborted) return undefined;
    const cause = inertLine(messageOf(error) || (codeOf(error) ?? 'no answer'));
    // Only the origin: the rest of a URL may hold credentials.
    const line = `Ember cannot reach the upstream ${destination.base.origin}: ${cause}`;
    onProblem(line);
    answer.fail(502, line, true);
    return undefined;
  }
}

/** Forwards a request that no protocol reads. A call in its reply cannot be judged, and is a gap. */
export async function passThrough(exchange: Exchange, differ: HistoryDiffer): Promise<void> {
  const { request, answer } = exchange;
  const hasBody = 'content-length' in request.headers || 'transfer-encoding' in request.headers;
  const reply = await ask(exchange, { body: hasBody ? request : null });
  if (!reply) return;
  if (reply.status >= 300) return answer.relay(reply);
  const referee = (): Promise<Referee> => differ.read(DEFAULT_PROTOCOL.readRequest({}, request.headers));
  await relayUnread(reply, answer, referee);
}

function readBody(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) throw new TooLarge();
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_BODY_BYTES) chunks.push(chunk);
      else reject(new TooLarge());
    });
    request.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject);
  });
}

/** Undefined when the encoding cannot be read. */
async function decodeBody(body: Buffer, encoding: string | undefined): Promise<Buffer | undefined> {
  const decoder = new Decoder(encoding);
  try {
    return await decoder.decode(body);
  } catch (error) {
    if (error instanceof TooLarge) throw error;
    return undefined;
  } finally {
    decoder.close();
  }
}

/** Analyses a request to a model, forwards it as it came unless content in it is poisoned, and gates the reply. */
export async function watch(
  exchange: Exchange,
  protocol: Protocol,
  differ: HistoryDiffer,
  parser = new RequestParser(),
): Promise<void> {
  const { request, answer } = exchange;
  const body = await readBody(request);
  const decoded = await decodeBody(body, request.headers['content-encoding']);
  const parsed = decoded && (await parser.parse(decoded, request));
  const fields = objectOf(parsed);
  const turn = await differ.read(protocol.readRequest(fields, request.headers, request.url));
  if (!isObject(parsed)) turn.onGap(`A request could not be ${decoded ? 'parsed' : 'decoded'}.`);
  if (turn.refusedWith) return answer.refuse(turn.refusedWith, protocol.asksForStream(fields, request.url ?? ''));

  let sending: Sending = { body };
  try {
    if (turn.amended.length > 0) {
      const onMissed = (): void =>
        void turn.onGap('Poisoned content could not be marked, and went to the model as it was.');
      const json = new TextDecoder().decode(decoded);
      const amended = amendRequest(json, turn.amended, (...place) => protocol.pathTo(fields, ...place), onMissed);
      sending = { body: Buffer.from(amended), isAmended: true };
    }
  } catch (error) {
    turn.onFault(error);
  }

  const reply = await ask(exchange, sending);
  if (!reply) return;
  if (reply.status >= 300) await answer.relay(reply);
  else await guardReply(reply, answer, { protocol, referee: turn, signal: answer.signal });
}
