import type { ToolCall } from '../../src-shared/events.ts';
import type { Action } from '../../src-shared/findings.ts';
import type { Subject } from '../engine/index.ts';

/** What is open to an observer that answers in the tool's place. */
export interface StandIn {
  isSend: boolean;
  /** The arguments without their private data, if the call would pass with those. */
  redacted?: unknown;
}

/** `actionOn` judges another call in this one's place, so that what is sent on has been judged too. */
export function standInFor({ body, facts }: Subject, action: Action, actionOn: (call: ToolCall) => Action): StandIn {
  const isSend = facts.effects?.some(({ kind, act }) => kind === 'send' || act === 'send') ?? false;
  // The stored form of a call is the call with its secrets masked. A denial is too grave to mend.
  const isMendable = action === 'ask' && body.kind === 'tool_call' && facts.leaks !== undefined;
  return isMendable && ['allow', 'alert'].includes(actionOn(body)) ? { isSend, redacted: body.input } : { isSend };
}
