// Anyone can write a transcript and have it imported, including an agent that wants a forged prompt on its own record.
// So an imported event is *unconfirmed* until a live observer reports the same thing. An unconfirmed event can make
// Ember more careful with a running session, and never less: its secrets and untrusted text are remembered, while its
// prompts and approvals count for nothing.
import type { Effect } from '../../src-shared/effects.ts';
import type { Observation, Source } from '../../src-shared/observations.ts';
import { anyHas } from '../../src-shared/observers.ts';
import type { Subject } from '../engine/index.ts';
import type { SessionRecord } from '../store/rows.ts';

/** The agent's own transcript folder is believed, but only for a session that no gate has seen yet. */
export const isUnconfirmed = ({ stage, isOwnHistory }: Source, { coverage }: SessionRecord): boolean =>
  stage === 'imported' && (!isOwnHistory || anyHas('canStop', coverage.observers));

/** Whether a live observer's report says what the imported event says. If not, it is an event of its own. */
export function confirms({ body }: Observation, { body: imported }: Subject): boolean {
  if (body.kind === 'tool_result' && imported.kind === 'tool_result') return body.text.trim() === imported.text.trim();
  return body.kind === imported.kind;
}

/** Keeps only the origins that raise risk. */
const unasked = ({ operands, ...effect }: Effect): Effect => ({
  ...effect,
  operands: operands.map(({ origin, ...operand }) => (origin?.from === 'outside' ? { ...operand, origin } : operand)),
});

/** What a running session keeps of an unconfirmed event: secrets, untrusted text, and what calls did. */
export function taintOf(subject: Subject, agent: string): Subject | undefined {
  const { body, zone, facts } = subject;
  const { secrets, marks, audit, result_zone } = facts;
  if (body.kind === 'session_start') return { ...subject, body: { ...body, agent }, facts: {} };
  if (body.kind === 'tool_call') {
    const files = facts.files?.flatMap(({ path, classes }) => (classes?.length ? [{ path, classes }] : []));
    return { ...subject, facts: { secrets, audit, result_zone, files, effects: facts.effects?.map(unasked) } };
  }
  const isUntrusted = zone === 'untrusted_tool_output' || marks?.some(({ hostile }) => hostile);
  const call_id = body.kind === 'tool_result' ? body.call_id : null;
  if (!isUntrusted && !secrets && call_id === null) return undefined;
  return {
    ...subject,
    zone: isUntrusted ? 'untrusted_tool_output' : zone,
    body: { kind: 'tool_result', call_id, text: isUntrusted && 'text' in body ? body.text : '' },
    facts: { secrets, marks },
  };
}
