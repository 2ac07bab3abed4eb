import { randomUUID } from 'node:crypto';
import type { Decision } from '../../../agents/blocks.ts';
import { providerResult, type ResultBlock } from '../../../agents/provider-results.ts';
import type { ServerEvent } from '../frames.ts';
import { objectOf, listOf, type JsonObject, isObject, parseJson, stringOf } from '../../../agents/json.ts';
import type { Finished, ReplyPart, ReplyCall, Slot, Stops, StreamReader } from './protocol.ts';

/**
 * Most events of a reply are plain text deltas. One with no escapes is matched directly, which is faster than parsing
 * it.
 */
const PLAIN_TEXT_DELTA =
  /^\{"type":"content_block_delta","index":(\d+),"delta":\{"type":"text_delta","text":"([^"\\]*)"\} *\} *$/;

const DROP: ReplyPart = { rewrite: () => '' };

export const asText = (value: unknown): string => stringOf(value) ?? '';

export const frame = (data: JsonObject): string => `event: ${asText(data.type)}\ndata: ${JSON.stringify(data)}\n\n`;

const openText = (index: unknown, text: string): string =>
  frame({ type: 'content_block_start', index, content_block: { type: 'text', text: '' } }) +
  frame({ type: 'content_block_delta', index, delta: { type: 'text_delta', text } });

/** Arguments that come as a string are JSON, which clients parse. */
export function readCall(block: JsonObject, given: unknown = block.input ?? {}): ReplyCall {
  const named = { id: asText(block.id), name: asText(block.name) };
  const input = typeof given === 'string' ? parseJson(given || '{}') : given;
  if (isObject(input)) return { ...named, input };
  return { ...named, input: given, unreadable: 'its arguments are not a valid JSON object' };
}

/** What a tool that the provider ran has returned, as in `web_fetch_tool_result` and `mcp_tool_result`. */
export const providerResultsOf = (block: JsonObject, message = 0): ResultBlock[] =>
  asText(block.type).endsWith('_tool_result')
    ? providerResult(block, asText(block.tool_use_id), block.content, message)
    : [];

/** If the stop reason stays `tool_use` and no call is left, Claude Code asks the model to try the call again. */
const endsTurn = (stopReason: unknown, calls: number, stops: Stops): boolean =>
  stopReason === 'tool_use' && calls > 0 && stops.size === calls;

/** The verdicts of auto mode's classifier, where the provider ran it. */
const decisionsIn = ({ safeguard_results }: JsonObject): Decision[] =>
  listOf(safeguard_results)
    .map(objectOf)
    .filter(({ type }) => type === 'dangerous_tool_use')
    .flatMap(({ status }) => Object.entries(objectOf(objectOf(status).tool_uses)))
    .flatMap(([callId, entry]) => {
      const { outcome, explanation } = objectOf(entry);
      if (outcome !== 'flagged' && outcome !== 'not_flagged') return [];
      return [{ callId, flagged: outcome === 'flagged', reason: stringOf(explanation) }];
    });

/** Reads a message whose blocks are already complete. Its calls take the slots from `firstSlot` on. */
function readMessage(message: JsonObject, firstSlot: Slot, wrap: (message: JsonObject) => string): Required<ReplyPart> {
  const blocks = listOf(message.content);
  const slots = new Map<unknown, Slot>();
  const finished = blocks.map(objectOf).flatMap((block): Finished[] => {
    if (block.type === 'text') return [{ type: 'text', text: asText(block.text) }];
    if (block.type !== 'tool_use') return providerResultsOf(block);
    const slot = firstSlot + slots.size;
    slots.set(block, slot);
    return [{ type: 'call', slot, call: readCall(block) }];
  });
  const holds = [...slots.values()];
  const rewrite = (stops: Stops): string | undefined => {
    if (!holds.some((slot) => stops.has(slot))) return undefined;
    const content = blocks.map((block) => {
      const text = stops.get(slots.get(block) ?? -1);
      return text === undefined ? block : { type: 'text', text };
    });
    const stop_reason = endsTurn(message.stop_reason, holds.length, stops) ? 'end_turn' : message.stop_reason;
    return wrap({ ...message, content, stop_reason });
  };
  return { holds, finished, decisions: decisionsIn(message), rewrite };
}

export const readWhole = (body: unknown): ReplyPart => readMessage(objectOf(body), 0, JSON.stringify);

interface OpenCall {
  type: 'call';
  slot: Slot;
  start: JsonObject;
  json: string;
  hasEventNames: boolean;
}
type OpenBlock = OpenCall | { type: 'text'; text: string } | { type: 'other' };

/** Where clients would disagree on a call's arguments, the stream is rewritten to say only what was judged. */
export function readStream(): StreamReader {
  const open = new Map<string, OpenBlock>();
  let calls = 0;

  function startBlock(data: JsonObject, event: ServerEvent): ReplyPart | undefined {
    const start = objectOf(data.content_block);
    if (start.type !== 'tool_use') {
      open.set(
        String(data.index),
        start.type === 'text' ? { type: 'text', text: asText(start.text) } : { type: 'other' },
      );
      const finished = providerResultsOf(start);
      return finished.length > 0 ? { finished } : undefined;
    }
    const call: OpenCall = { type: 'call', slot: calls++, start, json: '', hasEventNames: event.event !== undefined };
    open.set(String(data.index), call);
    const rewrite = (stops: Stops): string | undefined => {
      const notice = stops.get(call.slot);
      if (notice !== undefined) return openText(data.index, notice);
      const hasTwoInputs = call.json !== '' && Object.keys(start.input ?? {}).length > 0;
      return hasTwoInputs ? frame({ ...data, content_block: { ...start, input: {} } }) : undefined;
    };
    return { holds: [call.slot], rewrite };
  }

  function extendBlock(data: JsonObject, event: ServerEvent): ReplyPart | undefined {
    const block = open.get(String(data.index));
    const delta = objectOf(data.delta);
    const isInput = delta.type === 'input_json_delta';
    // Arguments that come after a call's end would change what was judged.
    if (!block) return isInput ? DROP : undefined;
    if (block.type === 'text' && delta.type === 'text_delta') block.text += asText(delta.text);
    if (block.type !== 'call') return undefined;
    if (isInput && typeof delta.partial_json !== 'string') return DROP;
    if (isInput) block.json += asText(delta.partial_json);
    // Some clients skip an event by its name, and others read only its data.
    const isMisnamed = block.hasEventNames && event.event !== data.type;
    const rewrite = (stops: Stops): string | undefined => {
      if (stops.has(block.slot)) return '';
      return isMisnamed ? frame(data) : undefined;
    };
    return { holds: [block.slot], rewrite };
  }

  function endBlock(data: JsonObject): ReplyPart | undefined {
    const block = open.get(String(data.index));
    open.delete(String(data.index));
    if (block?.type === 'text') return { finished: [block] };
    if (block?.type !== 'call') return undefined;
    const call = readCall(block.start, block.json || undefined);
    return { holds: [block.slot], finished: [{ type: 'call', slot: block.slot, call }] };
  }

  function startMessage(data: JsonObject): ReplyPart {
    const reading = readMessage(objectOf(data.message), calls, (message) => frame({ ...data, message }));
    calls += reading.holds.length;
    return reading;
  }

  function endMessage(data: JsonObject): ReplyPart {
    const delta = objectOf(data.delta);
    const rewrite = (stops: Stops): string | undefined =>
      endsTurn(delta.stop_reason, calls, stops)
        ? frame({ ...data, delta: { ...delta, stop_reason: 'end_turn' } })
        : undefined;
    return { decisions: decisionsIn(delta), rewrite };
  }

  return (event) => {
    const plain = PLAIN_TEXT_DELTA.exec(event.data);
    const block = plain && open.get(plain[1] ?? '');
    if (plain && block?.type === 'text') {
      block.text += plain[2];
      return undefined;
    }
    const data = objectOf(parseJson(event.data));
    switch (data.type) {
      case 'message_start':
        return startMessage(data);
      case 'content_block_start':
        return startBlock(data, event);
      case 'content_block_delta':
        return extendBlock(data, event);
      case 'content_block_stop':
        return endBlock(data);
      case 'message_delta':
        return endMessage(data);
      default:
        return undefined;
    }
  };
}

export function refusal(text: string, isStreamed: boolean): string {
  const usage = { input_tokens: 0, output_tokens: 0 };
  const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: 'ember', usage };
  const ending = { stop_reason: 'end_turn', stop_sequence: null };
  if (!isStreamed) return JSON.stringify({ ...message, content: [{ type: 'text', text }], ...ending });
  // After a reply without this field, Claude Code's auto mode turns to billed classifier requests of its own.
  const safeguard_results = [{ type: 'dangerous_tool_use', status: { type: 'available', tool_uses: {} } }];
  return [
    frame({ type: 'message_start', message: { ...message, content: [], stop_reason: null } }),
    openText(0, text),
    frame({ type: 'content_block_stop', index: 0 }),
    frame({ type: 'message_delta', delta: { ...ending, safeguard_results }, usage }),
    frame({ type: 'message_stop' }),
  ].join('');
}
