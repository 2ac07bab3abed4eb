import type { ObservedBody } from '../../src-shared/events.ts';
import type { Observation } from '../../src-shared/observations.ts';
import type { Block } from './wire.ts';
import { callKey, decisionKey, resultKey, textKey } from './keys.ts';

/** An event that has no id of its own and is known by its text. */
export type TextBody = Extract<ObservedBody, { text: string }>;

export const observeText = (body: TextBody): Observation => ({ key: textKey(body.text), body });

/** What the agent's own classifier made of a call. */
export interface Decision {
  callId: string;
  flagged: boolean;
  reason?: string;
}

export const observeDecision = ({ callId, flagged, reason }: Decision): Observation => ({
  key: decisionKey(callId),
  body: { kind: 'classifier_decision', call_id: callId, flagged, ...(reason && { reason }) },
});

/** The events in a block, taken at face value. Whose words a user or system text holds is for the caller to say. */
export function observeBlock(block: Block): Observation[] {
  if (block.type === 'call') {
    const { id, name, input, unreadable } = block;
    const body = { kind: 'tool_call', call_id: id, tool: name, input, ...(unreadable && { unreadable }) } as const;
    return [{ key: callKey(id), body }];
  }
  if (block.type === 'result') {
    const { id, text, isError, channel } = block;
    if (channel) return [observeText({ kind: 'tool_result', call_id: null, text, channel })];
    return [{ key: resultKey(id), body: { kind: 'tool_result', call_id: id, text, is_error: isError } }];
  }
  const text = block.text.trim();
  return block.role === 'assistant' && text ? [observeText({ kind: 'model_text', text })] : [];
}
