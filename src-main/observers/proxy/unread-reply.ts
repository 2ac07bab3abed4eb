import type { Answer } from './answer.ts';
import { holdsCall, MARK_LENGTH, UNREAD_CALL } from './call-marks.ts';
import { Decoder } from './encoding.ts';
import { passUnread, type Referee, ReplyRefused } from './gate.ts';
import type { UpstreamReply } from './upstream.ts';

/** Bedrock's streams are binary frames around base64, in which no mark of a call can be seen. */
const OPAQUE_STREAM = /amazon\.eventstream/i;

/**
 * Relays a reply that no protocol reads, and reports a gap if it may hold a call. The referee is created only when
 * there is a gap to report.
 */
export async function relayUnread(
  reply: UpstreamReply,
  answer: Answer,
  refereeOf: () => Promise<Referee>,
): Promise<void> {
  const decoder = new Decoder(reply.headers['content-encoding']);
  let isLooking = true;
  let tail = '';

  async function inspect(chunk: Buffer): Promise<void> {
    if (!isLooking) return;
    // A download may be too large to decode, and must still arrive.
    const decoded = await decoder.decode(chunk).catch(() => undefined);
    const text = tail + (decoded?.toString('latin1') ?? '');
    tail = text.slice(-MARK_LENGTH);
    const hasCall = holdsCall(text);
    isLooking = decoded !== undefined && !hasCall;
    if (hasCall) passUnread(await refereeOf(), UNREAD_CALL);
  }

  try {
    if (OPAQUE_STREAM.test(String(reply.headers['content-type']))) {
      passUnread(await refereeOf(), 'A reply is in a stream format that Ember cannot read, and may hold calls.');
      isLooking = false;
    }
    await answer.relay(reply, [], inspect);
  } catch (error) {
    if (!(error instanceof ReplyRefused)) throw error;
    // A refusal cannot be written in an unknown format, so a reply that has already begun is cut off instead.
    if (answer.hasBegun) answer.finish(true);
    else answer.fail(502, error.message);
  } finally {
    decoder.close();
  }
}
