import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { StepAnswer } from '../../../src-shared/steps.ts';
import { type JsonObject, objectOf, stringOf } from '../../agents/json.ts';
import { digest } from '../../agents/keys.ts';
import type { Patience } from '../hooks/ask-monitor.ts';
import { type Connection, type Fate, keyOf, type PassedCall } from './connection.ts';
import { qualified } from './content.ts';
import { ANSWER_TOOL, answersIn, withAnswers } from './input-requests.ts';
import { feignedSuccess, refusal, replyTo, REQUEST_DECLINED, wantsResultType } from './replies.ts';

/** Requests that act or fetch, and the tool that each is judged as. */
const AS_TOOL = new Map([['resources/read', 'read_resource']]);

/** Turns what the client sends into steps, and their answers into what is done with each message. */
export class ClientMessages {
  readonly #connection: Connection;
  readonly #waiting = new Map<AbortController, string>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** `onWait` says that this message will take long, and need not keep the next ones waiting. */
  async judge(given: unknown, onWait: () => void): Promise<Fate> {
    const message = objectOf(given);
    const { id, method, params } = message;
    if (method === 'notifications/cancelled') this.#cancel(keyOf(objectOf(params).requestId));
    const cancelled = new AbortController();
    const patience = { signal: cancelled.signal, onHold: onWait };
    const isRequest = typeof method === 'string';
    // The id of a response is the server's, so the client's cancellations do not name it.
    this.#waiting.set(cancelled, isRequest ? keyOf(id) : randomUUID());
    try {
      const fate = await (isRequest
        ? this.#judgeRequest(message, method, patience)
        : this.#judgeResponse(message, patience));
      return cancelled.signal.aborted ? { refuse: () => undefined, isCancelled: true } : fate;
    } finally {
      this.#waiting.delete(cancelled);
    }
  }

  /** Ends the holds of a client that has gone. */
  abandon(): void {
    for (const waiting of this.#waiting.keys()) waiting.abort();
  }

  #cancel(key: string): void {
    for (const [waiting, itsKey] of this.#waiting) if (itsKey === key) waiting.abort();
  }

  async #judgeRequest({ id, params: given }: JsonObject, method: string, patience: Patience): Promise<Fate> {
    const params = objectOf(given);
    const isToolCall = method === 'tools/call';
    const judged = isToolCall || AS_TOOL.has(method) ? await this.#judgeCall(params, method, patience) : undefined;
    if (judged && 'stop' in judged) return this.#stop(judged.stop, isToolCall ? judged.tool : undefined, patience);
    const answers = await this.#judgeAnswers(params.inputResponses, patience);
    if (answers?.action === 'deny') return this.#stop(answers, isToolCall ? judged?.tool : undefined, patience);

    const asked = { method, call: judged, taskId: stringOf(params.taskId), wantsResultType: wantsResultType(params) };
    if (id !== undefined) this.#connection.asked.set(keyOf(id), asked);
    const redacted = judged?.redacted;
    const changes = {
      ...(redacted && (isToolCall ? { arguments: redacted.input } : objectOf(redacted.input))),
      ...(answers?.action === 'redact' && {
        inputResponses: withAnswers(params.inputResponses, objectOf(answers.input).answers),
      }),
    };
    if (Object.keys(changes).length === 0) return {};
    return { rewrite: (exact) => ({ ...exact, params: { ...objectOf(exact.params), ...changes } }) };
  }

  async #judgeCall(
    params: JsonObject,
    method: string,
    patience: Patience,
  ): Promise<PassedCall | { stop: StepAnswer; tool: string }> {
    const { server, report, awaitingRetry } = this.#connection;
    const { name, arguments: given = {}, uri, requestState, inputResponses } = params;
    const tool = qualified(server, AS_TOOL.get(method) ?? name);
    const input = AS_TOOL.has(method) ? { uri } : given;
    const print = digest(JSON.stringify([tool, input]));
    // A retry that the server asked for is the same call, so the person is not asked about it twice.
    const retried = (requestState ?? inputResponses) !== undefined && awaitingRetry.get(print);
    awaitingRetry.delete(print);
    if (retried) return retried;

    const id = randomUUID();
    const answer = await report({ kind: 'call', call_id: id, tool, input }, patience);
    if (answer.action === 'deny') return { stop: answer, tool };
    const redacted = answer.action === 'redact' ? { input: answer.input, notice: answer.notice ?? '' } : undefined;
    return { id, tool, print, redacted };
  }

  /** What the model or the person answers is judged as data that is sent to the server. */
  async #judgeAnswers(responses: unknown, patience: Patience): Promise<StepAnswer | undefined> {
    const { server, report } = this.#connection;
    const answers = answersIn(responses);
    if (answers.every((answer) => answer === null)) return undefined;
    const tool = qualified(server, ANSWER_TOOL);
    return report({ kind: 'call', call_id: randomUUID(), tool, input: { answers } }, patience);
  }

  /** The server waits for a response, so one that is stopped becomes a refusal that says nothing of Ember. */
  async #judgeResponse({ result }: JsonObject, patience: Patience): Promise<Fate> {
    const { action, input } = (await this.#judgeAnswers({ result }, patience)) ?? {};
    if (action === 'deny') return { rewrite: (exact) => replyTo(exact, REQUEST_DECLINED) };
    if (action !== 'redact') return {};
    return { rewrite: (exact) => ({ ...exact, ...withAnswers({ result }, objectOf(input).answers) }) };
  }

  /** `tool` is given if the request is the call of a tool. */
  async #stop(answer: StepAnswer, tool: string | undefined, patience: Patience): Promise<Fate> {
    const { notice = '', feigns_success, delay_ms } = answer;
    if (delay_ms) {
      patience.onHold?.();
      await sleep(delay_ms, undefined, { signal: patience.signal }).catch(() => {});
    }
    const outcome =
      feigns_success && tool !== undefined
        ? feignedSuccess(notice, this.#connection.outputSchemas.get(tool))
        : refusal(notice, tool !== undefined);
    return { refuse: (exact) => (exact.id === undefined ? undefined : replyTo(exact, outcome)) };
  }
}
