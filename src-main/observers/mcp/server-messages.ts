import type { StepAnswer } from '../../../src-shared/steps.ts';
import { isObject, type JsonObject, objectOf, stringOf } from '../../agents/json.ts';
import { type Asked, type Connection, type Fate, keyOf, type Rewrite } from './connection.ts';
import { definitionsOf, qualified, textOf } from './content.ts';
import { asksForInput, warnedRequest, withWarnedRequests } from './input-requests.ts';
import { completed, type Outcome, refusal, replyTo, REQUEST_DECLINED } from './replies.ts';
import { withNotice } from './warning.ts';

/** Results that are meant to instruct the model. Orders in them are no injection. */
const GUIDING = new Set<unknown>(['initialize', 'server/discover', 'prompts/get']);
const WORDLESS = new Set<unknown>(['ping', 'notifications/progress']);
const TASK_NEWS = new Set<unknown>(['notifications/tasks', 'notifications/tasks/status']);
const TASK_QUERIES = new Set<unknown>(['tasks/get', 'tasks/cancel']);

const within = (key: string, rewrite: Rewrite | undefined): Rewrite | undefined =>
  rewrite && ((message) => ({ ...message, [key]: rewrite(objectOf(message[key])) }));

/** Whatever a result calls itself, a client that knows only an older revision shows this to the model. */
const hasContent = ({ content, contents, structuredContent }: JsonObject): boolean =>
  textOf([content, contents, structuredContent]) !== '';

/** A response or a task, with `outcome` in place of its own. */
const replaced = ({ result: _result, error: _error, ...rest }: JsonObject, outcome: Outcome): JsonObject => ({
  ...rest,
  ...outcome,
});

/** Turns what the server sends into steps, and their answers into what is done with each message. */
export class ServerMessages {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async judge(given: unknown): Promise<Fate> {
    const message = objectOf(given);
    const { id, method, params, result, error } = message;
    if (result === undefined && error === undefined) {
      if (asksForInput(method)) return this.#judgeRequest(message);
      if (TASK_NEWS.has(method)) return { rewrite: within('params', await this.#judgeTask(objectOf(params))) };
      if (!WORDLESS.has(method)) await this.overhear(textOf(typeof method === 'string' ? params : given));
      return {};
    }
    const asked = this.#connection.asked.get(keyOf(id));
    // A message that also has a method may be a request to the client. The real answer is then still to come, so the
    // request stays open.
    if (method === undefined) this.#connection.asked.delete(keyOf(id));
    else await this.overhear(textOf(params));
    return { rewrite: await this.#judgeResponse(message, asked) };
  }

  /** Records text that reaches the client whatever it says. A later call that obeys it is what gets stopped. */
  async overhear(text: string): Promise<void> {
    if (text.trim()) await this.#connection.report({ kind: 'result', call_id: null, text, is_past: true });
  }

  /** Judges text that answers no call. */
  async #scan(value: unknown): Promise<Partial<StepAnswer>> {
    const text = textOf(value);
    return text ? this.#connection.report({ kind: 'result', call_id: null, text }) : {};
  }

  async #judgeRequest({ params }: JsonObject): Promise<Fate> {
    const { action, notice = '' } = await this.#scan(params);
    if (action === 'warn') return { rewrite: (exact) => warnedRequest(exact, notice) };
    if (action !== 'withhold') return {};
    return { refuse: (exact) => (exact.id === undefined ? undefined : replyTo(exact, REQUEST_DECLINED)) };
  }

  async #judgeResponse(response: JsonObject, asked: Asked | undefined): Promise<Rewrite | undefined> {
    const { tasks } = this.#connection;
    const result = objectOf(response.result);
    const origin = asked?.taskId === undefined ? undefined : tasks.get(asked.taskId);
    // In revision 2025-11-25 a task's result has a request of its own.
    if (asked?.method === 'tasks/result') return this.#judgeOutcome(response, origin ?? asked);
    if (response.error !== undefined || hasContent(result)) return this.#judgeOutcome(response, asked);

    if (result.resultType === 'input_required') return this.#judgeInputRequired(result, asked);
    if (TASK_QUERIES.has(asked?.method)) return within('result', await this.#judgeTask(result));
    const taskId = stringOf((result.resultType === 'task' ? result : objectOf(result.task)).taskId);
    if (taskId === undefined || !asked) return this.#judgeOutcome(response, asked);
    tasks.set(taskId, asked);
    return within('result', await this.#judgeTask(result));
  }

  /** The call stays open, for the result of its retry. */
  async #judgeInputRequired(result: JsonObject, asked: Asked | undefined): Promise<Rewrite | undefined> {
    const { resultType: _type, requestState: _opaque, ...shown } = result;
    const { action, notice = '' } = await this.#scan(shown);
    if (action === 'withhold')
      return (exact) => replaced(exact, completed(refusal(notice, asked?.method === 'tools/call')));
    if (asked?.call) this.#connection.awaitingRetry.set(asked.call.print, asked.call);
    return action === 'warn' ? within('result', (exact) => withWarnedRequests(exact, notice)) : undefined;
  }

  /** A task is judged each time that it is shown. What it has shown before keeps its verdict. */
  async #judgeTask(task: JsonObject): Promise<Rewrite | undefined> {
    const { taskId, result, error, inputRequests, ...about } = task;
    const { resultType: _type, status: _status, createdAt: _created, lastUpdatedAt: _updated, ...remarks } = about;
    await this.overhear(textOf(remarks));
    const { action, notice = '' } = await this.#scan(inputRequests);
    if (action === 'withhold') {
      return (exact) => ({ ...replaced(exact, refusal(notice, false)), status: 'failed', inputRequests: undefined });
    }
    const origin = this.#connection.tasks.get(keyOf(taskId));
    const ended = (result ?? error) === undefined ? undefined : await this.#judgeOutcome(task, origin, true);
    if (action !== 'warn') return ended;
    return (exact) => withWarnedRequests(ended?.(exact) ?? exact, notice);
  }

  /** Judges the `result` or `error` that ends a request, in its response or in its task. */
  async #judgeOutcome({ result, error }: JsonObject, asked?: Asked, isTask = false): Promise<Rewrite | undefined> {
    const { server, report, outputSchemas } = this.#connection;
    const { method, call } = asked ?? {};
    const { resultType, ...said } = objectOf(result);
    const { tools, instructions, messages, isError, content } = said;
    if (Array.isArray(tools) && !call) await this.#register(tools);
    if (method === 'tools/list' && result !== undefined) return undefined;
    if (GUIDING.has(method) && result !== undefined) {
      const text = textOf(instructions ?? messages);
      if (text) await report({ kind: 'guidance', name: server, text });
      return undefined;
    }

    const text = textOf([isObject(result) ? said : result, error]);
    if (!text && !call) return undefined;
    const is_error = isError === true || error !== undefined;
    const { action, notice = '' } = await report({ kind: 'result', call_id: call?.id ?? null, text, is_error });
    // A task's status says which of the two it has, so that must not change.
    const isToolResult = isTask ? result !== undefined : method === 'tools/call' || content !== undefined;
    if (action === 'withhold') {
      const outcome = refusal(notice, isToolResult);
      return (exact) =>
        replaced(exact, resultType !== undefined || asked?.wantsResultType ? completed(outcome) : outcome);
    }
    const added = [call?.redacted?.notice, action === 'warn' && notice].filter(Boolean).join('\n');
    return added ? (exact) => withNotice(exact, added, call && outputSchemas.get(call.tool)) : undefined;
  }

  async #register(tools: unknown[]): Promise<void> {
    const { server, report, outputSchemas } = this.#connection;
    for (const { name, outputSchema } of tools.map(objectOf)) {
      outputSchemas.set(qualified(server, name), objectOf(outputSchema));
    }
    await report({ kind: 'tools', server, tools: definitionsOf(server, tools) });
  }
}
