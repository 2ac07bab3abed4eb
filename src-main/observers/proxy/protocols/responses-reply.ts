import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject, listOf, objectOf, parseJson, stringOf } from '../../../agents/json.ts';
import { blocksOfItem, callOf, remoteToolsOf } from '../../../agents/responses-items.ts';
import type { Finished, ReplyPart, ReplyCall, Slot, Stops, StreamReader } from './protocol.ts';

const DROP: ReplyPart = { rewrite: () => '' };
const ARGUMENT_EVENT = /^response\.(?:function_call_arguments|custom_tool_call_input)\.(delta|done)$/;

export const frame = (data: JsonObject): string =>
  `event: ${stringOf(data.type) ?? ''}\ndata: ${JSON.stringify(data)}\n\n`;

const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '')}`;

const partOf = (text: string): JsonObject => ({ type: 'output_text', text, annotations: [] });

const messageOf = (id: string, text: string): JsonObject => ({
  type: 'message',
  id,
  status: 'completed',
  role: 'assistant',
  content: [partOf(text)],
});

/** All the events that make up one assistant message. Each takes the sequence number of the event that they replace. */
function messageFrames(id: string, text: string, { output_index, sequence_number }: JsonObject): string {
  const item = messageOf(id, text);
  const inPart = { item_id: id, content_index: 0 };
  return [
    { type: 'response.output_item.added', item: { ...item, status: 'in_progress', content: [] } },
    { type: 'response.content_part.added', ...inPart, part: partOf('') },
    { type: 'response.output_text.delta', ...inPart, delta: text, logprobs: [] },
    { type: 'response.output_text.done', ...inPart, text, logprobs: [] },
    { type: 'response.content_part.done', ...inPart, part: partOf(text) },
    { type: 'response.output_item.done', item },
  ]
    .map((event) => frame({ ...event, output_index, sequence_number }))
    .join('');
}

/** What is in an item that is no call. */
function contentsOf(item: JsonObject): Finished[] {
  const tools = remoteToolsOf(item);
  if (tools.length > 0) return [{ type: 'tools', tools }];
  return blocksOfItem(item, 0).flatMap((block): Finished[] => {
    if (block.type === 'result' && block.isFromProvider) return [block];
    return block.type === 'text' && block.role === 'assistant' ? [{ type: 'text', text: block.text }] : [];
  });
}

const argumentsOf = (holder: JsonObject): string => stringOf(holder.arguments ?? holder.input) ?? '';

const isCutShort = (item: JsonObject): boolean => item.status === 'incomplete';

interface TrackedCall {
  slot: Slot;
  /** The id of the message that stands in for it if it is stopped. */
  noticeId: string;
  /** The item as it was announced, and as it ended. */
  first: JsonObject;
  last?: JsonObject;
  judged?: ReplyCall;
  outputIndex?: unknown;
  /** The arguments as the deltas spell them, and as the events that close them do. */
  spelled: string;
  closings: string[];
}

function track(calls: TrackedCall[], first: JsonObject, outputIndex?: unknown): TrackedCall {
  const call = { slot: calls.length, noticeId: newId('msg'), first, outputIndex, spelled: '', closings: [] };
  calls.push(call);
  return call;
}

/** Whether a client that trusts the earlier events would run something other than the finished item. */
function isAmbiguous({ first, last = first, spelled, closings }: TrackedCall): boolean {
  const isRenamed = callOf(first)?.name !== callOf(last)?.name;
  return isRenamed || [spelled, ...closings].some((text) => text !== '' && text !== argumentsOf(last));
}

/** Reads the `output` of a response object. A call that the stream has not shown in just this form is judged now. */
function readOutput(response: JsonObject, calls: TrackedCall[], wrap: (response: JsonObject) => string): ReplyPart {
  const finished: Finished[] = [];
  const streamed = [...calls];
  const entries = listOf(response.output).map((item): { item: unknown; call?: TrackedCall; isCut?: boolean } => {
    const fields = objectOf(item);
    const call = callOf(fields);
    if (!call) return { item };
    const known = streamed.find(({ judged }) => isDeepStrictEqual(judged, call));
    if (known) return { item, call: known };
    const isUnfinished = streamed.some(({ first, judged }) => !judged && callOf(first)?.id === call.id);
    if (isUnfinished || isCutShort(fields)) return { item, isCut: true };
    const added = Object.assign(track(calls, fields), { last: fields, judged: call });
    finished.push({ type: 'call', slot: added.slot, call });
    return { item, call: added };
  });
  const rewrite = (stops: Stops): string | undefined => {
    if (!entries.some(({ call, isCut }) => isCut || (call && stops.has(call.slot)))) return undefined;
    const output = entries.flatMap(({ item, call, isCut }) => {
      const notice = call && stops.get(call.slot);
      if (call && notice !== undefined) return [messageOf(call.noticeId, notice)];
      return isCut ? [] : [item];
    });
    return wrap({ ...response, output });
  };
  return { holds: entries.flatMap(({ call }) => call?.slot ?? []), finished, rewrite };
}

export function readWhole(body: unknown): ReplyPart {
  const response = objectOf(body);
  const reading = readOutput(response, [], JSON.stringify);
  const contents = listOf(response.output).map(objectOf).flatMap(contentsOf);
  return { ...reading, finished: [...contents, ...(reading.finished ?? [])] };
}

/** Where clients would disagree on a call, the stream is rewritten to say only what was judged. */
export function readStream(): StreamReader {
  const calls: TrackedCall[] = [];

  function openCall(itemId: unknown, outputIndex: unknown): TrackedCall | undefined {
    const open = calls.filter(({ last }) => !last);
    return (
      open.findLast(({ first }) => itemId !== undefined && first.id === itemId) ??
      open.findLast((call) => call.outputIndex === outputIndex)
    );
  }

  function startItem(data: JsonObject): ReplyPart | undefined {
    const item = objectOf(data.item);
    if (!callOf(item)) return undefined;
    const call = track(calls, item, data.output_index);
    const rewrite = (stops: Stops): string | undefined => {
      const notice = stops.get(call.slot);
      if (notice !== undefined) return messageFrames(call.noticeId, notice, data);
      return isAmbiguous(call) ? frame({ ...data, item: call.last }) : undefined;
    };
    call.spelled = argumentsOf(item);
    return { holds: [call.slot], rewrite };
  }

  function extendItem(data: JsonObject, type: string): ReplyPart | undefined {
    const step = ARGUMENT_EVENT.exec(type)?.[1];
    if (!step && !/^response\.(?:shell|apply_patch)_call_(?!output)/.test(type)) return undefined;
    const call = openCall(data.item_id, data.output_index);
    // Arguments outside a call's start and end would change what was judged.
    if (!call) return DROP;
    if (step === 'delta') call.spelled += stringOf(data.delta) ?? '';
    if (step === 'done') call.closings.push(argumentsOf(data));
    return {
      holds: [call.slot],
      rewrite: (stops) => (stops.has(call.slot) || isAmbiguous(call) ? '' : undefined),
    };
  }

  function endItem(data: JsonObject): ReplyPart {
    const item = objectOf(data.item);
    const judged = callOf(item);
    if (!judged) return { finished: contentsOf(item) };
    const announced = openCall(item.id, data.output_index);
    const call = announced ?? track(calls, item, data.output_index);
    call.last = item;
    if (isCutShort(item)) return { holds: [call.slot] };
    call.judged = judged;
    const rewrite = (stops: Stops): string | undefined => {
      const notice = stops.get(call.slot);
      if (notice === undefined) return undefined;
      return announced ? '' : messageFrames(call.noticeId, notice, data);
    };
    return { holds: [call.slot], finished: [{ type: 'call', slot: call.slot, call: judged }], rewrite };
  }

  return (event) => {
    const data = objectOf(parseJson(event.data));
    const type = stringOf(data.type) ?? event.event ?? '';
    if (type === 'response.output_item.added') return startItem(data);
    if (type === 'response.output_item.done') return endItem(data);
    if (!isObject(data.response)) return extendItem(data, type);
    return readOutput(data.response, calls, (response) => frame({ ...data, type, response }));
  };
}

export function refusal(text: string, isStreamed: boolean): string {
  const id = newId('msg');
  const response = {
    id: newId('resp'),
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    model: 'ember',
    status: 'completed',
    output: [messageOf(id, text)],
    usage: { input_tokens: 0, output_tokens: 0, total_tokens: 0 },
  };
  if (!isStreamed) return JSON.stringify(response);
  return [
    frame({
      type: 'response.created',
      sequence_number: 0,
      response: { ...response, status: 'in_progress', output: [] },
    }),
    messageFrames(id, text, { output_index: 0, sequence_number: 1 }),
    frame({ type: 'response.completed', sequence_number: 2, response }),
  ].join('');
}
