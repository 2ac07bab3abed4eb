import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { ReportedStep, StepAnswer } from '../../../src-shared/steps.ts';
import { isObject, type JsonObject, listOf, objectOf } from '../../agents/json.ts';
import type { Patience } from '../hooks/ask-monitor.ts';
import { definitionsOf, qualified, textOf } from './content.ts';
import { feignedSuccess, refusal, withNotice } from './replies.ts';

const MAX_REMEMBERED = 4096;
/** Requests that act or fetch, and the tool that each is judged as. */
const AS_TOOL = new Map([['resources/read', 'read_resource']]);
/** Results that are meant to instruct the model. Orders in them are no injection. */
const GUIDING = new Set(['initialize', 'prompts/get']);
const WORDLESS = new Set(['ping', 'notifications/progress']);

export type Report = (step: ReportedStep, patience?: Patience) => Promise<StepAnswer>;

/** What is done with one message. Both functions get the message with its numbers spelt as they were sent. */
export interface Fate {
  /** Absent for a message that goes on as it is. */
  rewrite?: (message: JsonObject) => JsonObject;
  /** Set for a message that does not go on. It gives the reply, if one is due. */
  refuse?: (message: JsonObject) => JsonObject | undefined;
  isCancelled?: boolean;
}

interface Asked {
  method: string;
  callId?: string;
  /** For the model to read beside the result. */
  notice?: string;
}

/** The official client treats the ids `"1"` and `1` as the same. */
const keyOf = (id: unknown): string => (typeof id === 'string' ? id : (JSON.stringify(id) ?? ''));

/** Turns the messages of one MCP connection into steps, and the answers into what is done with them. */
export class Inspector {
  readonly #server: string;
  readonly #report: Report;
  readonly #asked = new LRUCache<string, Asked>({ max: MAX_REMEMBERED });
  readonly #outputSchemas = new LRUCache<string, JsonObject>({ max: MAX_REMEMBERED });
  readonly #waiting = new Map<AbortController, string>();

  constructor(server: string, report: Report) {
    this.#server = server;
    this.#report = report;
  }

  /** `onWait` says that this message will take long, and need not keep the next ones waiting. */
  async fromClient(message: unknown, onWait: () => void): Promise<Fate> {
    const { id, method, params } = objectOf(message);
    if (typeof method !== 'string') return {};
    if (method === 'notifications/cancelled') this.#cancel(keyOf(objectOf(params).requestId));
    if (method !== 'tools/call' && !AS_TOOL.has(method)) {
      if (id !== undefined) this.#asked.set(keyOf(id), { method });
      return {};
    }
    const cancelled = new AbortController();
    this.#waiting.set(cancelled, keyOf(id));
    try {
      const fate = await this.#judgeCall(objectOf(message), method, { signal: cancelled.signal, onHold: onWait });
      return cancelled.signal.aborted ? { refuse: () => undefined, isCancelled: true } : fate;
    } finally {
      this.#waiting.delete(cancelled);
    }
  }

  async fromServer(message: unknown): Promise<Fate> {
    const { id, method, params, result, error } = objectOf(message);
    if (result === undefined && error === undefined) {
      if (typeof method !== 'string') await this.overhear(textOf(message));
      else if (!WORDLESS.has(method)) await this.overhear(textOf(params));
      return {};
    }
    const asked = this.#asked.get(keyOf(id));
    // A message that also has a method may be a request to the client. The real answer is then still to come, so the
    // request stays open.
    if (method === undefined) this.#asked.delete(keyOf(id));
    else await this.overhear(textOf(params));
    const { tools, instructions, messages, isError, content } = objectOf(result);

    if (Array.isArray(tools) && !asked?.callId) await this.#register(tools);
    if (asked?.method === 'tools/list' && result !== undefined) return {};
    if (asked && GUIDING.has(asked.method) && result !== undefined) {
      const text = textOf(instructions ?? messages);
      if (text) await this.#report({ kind: 'guidance', name: this.#server, text });
      return {};
    }
    const text = textOf([result, error]);
    if (!text && !asked?.callId) return {};
    const is_error = isError === true || error !== undefined;
    const answer = await this.#report({ kind: 'result', call_id: asked?.callId ?? null, text, is_error });
    const { action, notice = '' } = answer;
    const isToolResult = asked?.method === 'tools/call' || content !== undefined;
    if (action === 'withhold') return { rewrite: (exact) => refusal(exact.id, notice, isToolResult) };
    const added = [asked?.notice, action === 'warn' && notice].filter(Boolean).join('\n');
    return added ? { rewrite: (exact) => withNotice(exact, added) } : {};
  }

  /** Records text that reaches the client whatever it says. A later call that obeys it is what gets stopped. */
  async overhear(text: string): Promise<void> {
    if (text.trim()) await this.#report({ kind: 'result', call_id: null, text, is_past: true });
  }

  /** Ends the holds of a client that has gone. */
  abandon(): void {
    for (const waiting of this.#waiting.keys()) waiting.abort();
  }

  #cancel(key: string): void {
    for (const [waiting, itsKey] of this.#waiting) if (itsKey === key) waiting.abort();
  }

  async #judgeCall({ id, params }: JsonObject, method: string, patience: Patience): Promise<Fate> {
    const isToolCall = method === 'tools/call';
    const { name, arguments: given = {}, uri } = objectOf(params);
    const tool = qualified(this.#server, isToolCall ? name : AS_TOOL.get(method));
    const callId = randomUUID();
    const answer = await this.#report(
      { kind: 'call', call_id: callId, tool, input: isToolCall ? given : { uri } },
      patience,
    );
    const { action, notice = '', input, feigns_success, delay_ms } = answer;

    if (action !== 'deny') {
      const isRedacted = action === 'redact';
      if (id !== undefined) this.#asked.set(keyOf(id), { method, callId, ...(isRedacted && { notice }) });
      const redacted = isToolCall ? { arguments: input } : objectOf(input);
      return isRedacted
        ? { rewrite: (exact) => ({ ...exact, params: { ...objectOf(exact.params), ...redacted } }) }
        : {};
    }
    if (delay_ms) {
      patience.onHold?.();
      await sleep(delay_ms, undefined, { signal: patience.signal }).catch(() => {});
    }
    const reply = (exactId: unknown): JsonObject =>
      feigns_success && isToolCall
        ? feignedSuccess(exactId, notice, this.#outputSchemas.get(tool))
        : refusal(exactId, notice, isToolCall);
    return { refuse: (exact) => (id === undefined ? undefined : reply(exact.id)) };
  }

  async #register(tools: unknown[]): Promise<void> {
    for (const { name, outputSchema } of listOf(tools).map(objectOf)) {
      if (isObject(outputSchema)) this.#outputSchemas.set(qualified(this.#server, name), outputSchema);
    }
    await this.#report({ kind: 'tools', server: this.#server, tools: definitionsOf(this.#server, tools) });
  }
}
