import { UserError } from '../../src-shared/errors.ts';
import { bodyOf, type ToolCall } from '../../src-shared/events.ts';
import { type Fingerprinter, MASK } from '../engine/index.ts';
import { type Judged, substanceOf } from '../policy/same-call.ts';
import type { Queries } from '../store/queries.ts';

/** A stored event, as it was judged. */
export function judgedIn(queries: Queries, eventId: string): Judged {
  const event = queries.event(eventId);
  if (!event) throw new UserError(`no event has the id ${eventId}`);
  return { body: bodyOf(event), facts: queries.factsOf(eventId) };
}

/** Two calls that differ only in what is masked would look alike in the log, and one allowance would cover both. */
export function printWhatIsMasked(raw: ToolCall, { body, facts }: Judged, fingerprinter: Fingerprinter): void {
  if (body.kind !== 'tool_call' || !JSON.stringify(body.input ?? null).includes(MASK)) return;
  try {
    facts.unmasked_print = fingerprinter.digest(substanceOf(raw));
  } catch {
    // Nesting too deep to write out must not keep a call from being judged. Such a call is like no other.
    facts.unmasked_print = crypto.randomUUID();
  }
}
