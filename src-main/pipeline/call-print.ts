// A call's print tells whether a later report is of the same call, and keeps none of its text.
import type { ToolCall } from '../../src-shared/events.ts';
import type { Observation } from '../../src-shared/observations.ts';
import { identityOf } from '../agents/call-identity.ts';
import { callKey } from '../agents/keys.ts';
import type { Fingerprinter } from '../engine/index.ts';
import { newEventId } from './recorder.ts';

/** Nesting too deep to write out must not keep a call from being judged. Such a call is like no other. */
function printable(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return newEventId();
  }
}

/** `code:ACT:DIRECTORY` or `tool:ACT:DIRECTORY`. The log may also hold older prints, which are one digest. */
export function printOf(
  call: ToolCall,
  { key, cwd }: Observation,
  workspace: string | null,
  fingerprinter: Fingerprinter,
): string {
  // The clients that give a call no shared id also report the session's folder in place of the call's.
  const { isCode, act, directory } = identityOf(call, key === callKey(call.call_id) ? (cwd ?? workspace ?? '') : '');
  const where = directory && fingerprinter.digest(directory);
  return [isCode ? 'code' : 'tool', fingerprinter.digest(printable(act)), where].join(':');
}

export function partsOf(print: string | null | undefined): { isCode: boolean; act?: string; directory?: string } {
  const [kind, act, directory] = print?.split(':') ?? [];
  return { isCode: kind === 'code', act, directory };
}
