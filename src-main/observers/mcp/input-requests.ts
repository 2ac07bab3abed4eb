// A server can ask the client's model for a reply (sampling), or the person for an answer (elicitation). Before revision
// 2026-07-28 it sends a request of its own. Since then it lists `inputRequests` in a result or a task, and the client
// brings `inputResponses` with its next request.
import { type JsonObject, listOf, objectOf, stringOf } from '../../agents/json.ts';
import { textBlock } from './replies.ts';

const SAMPLING = 'sampling/createMessage';
const ELICITATION = 'elicitation/create';
const FOR_PERSON =
  'Warning from Ember: this request has text that looks like an attack. Decline it unless you expected it.';

/** The tool that an answer is judged as. */
export const ANSWER_TOOL = 'send_answer';

export const asksForInput = (method: unknown): boolean => method === SAMPLING || method === ELICITATION;

const mapValues = (record: unknown, change: (value: JsonObject, key: string) => unknown): JsonObject =>
  Object.fromEntries(Object.entries(objectOf(record)).map(([key, value]) => [key, change(objectOf(value), key)]));

/** The same request with a warning for whoever reads it: `notice` for a model, and other words for a person. */
export function warnedRequest(request: JsonObject, notice: string): JsonObject {
  const params = objectOf(request.params);
  if (request.method === ELICITATION) {
    return { ...request, params: { ...params, message: `${FOR_PERSON}\n\n${stringOf(params.message) ?? ''}` } };
  }
  if (request.method !== SAMPLING) return request;
  const messages = [...listOf(params.messages), { role: 'user', content: textBlock(notice) }];
  return { ...request, params: { ...params, messages } };
}

/** The same result or task, with a warning in each of its `inputRequests`. */
export const withWarnedRequests = (holder: JsonObject, notice: string): JsonObject => ({
  ...holder,
  inputRequests: mapValues(holder.inputRequests, (request) => warnedRequest(request, notice)),
});

/** What each response hands to the server, in order. A refusal and a list of roots hand over nothing. */
export const answersIn = (responses: unknown): unknown[] =>
  Object.values(objectOf(responses)).map((response) => objectOf(response).content ?? null);

/** Puts back what `answersIn` took out, after it has been redacted. */
export function withAnswers(responses: unknown, answers: unknown): JsonObject {
  const keys = Object.keys(objectOf(responses));
  return mapValues(responses, (response, key) => ({
    ...response,
    content: listOf(answers)[keys.indexOf(key)] ?? undefined,
  }));
}
