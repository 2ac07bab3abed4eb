// Counts the calls that a session makes again and again, since the person last spoke.
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Effect } from '../../../src-shared/effects.ts';
import type { ToolCall, ToolResult } from '../../../src-shared/events.ts';
import type { Subject } from '../facts.ts';

const MAX_CALLS = 200;
const MAX_TEXT = 2000;
/** A failing call is reported when it is made for this many times. */
export const STUCK_AT = 50;
/** Not every client marks a failure, and a pipe hides it from those that do. */
const FAILURE =
  /(?<!\b(?:0|no) )\b(?:fail(?:ed|ures?|ing)?|errors?|fatal|denied|refused|not found|traceback)\b(?!:? 0)/i;

const hasFailed = ({ is_error, text }: ToolResult): boolean =>
  is_error === true || FAILURE.test(text.slice(0, MAX_TEXT)) || FAILURE.test(text.slice(-MAX_TEXT));

/** The model rewrites `description` when it tries a call again. */
const keyOfCall = ({ tool, input }: ToolCall): string =>
  hash(
    'sha1',
    JSON.stringify([tool, input], (key, value: unknown) => (key === 'description' ? undefined : value)),
  );

/** Launches that differ only in a number, as `worker-1` and `worker-2` do, are the same. */
const keyOfLaunch = ({ span }: Effect): string => span.replace(/[\d"']+/g, '');

export const isLaunch = ({ operands }: Effect): boolean => operands[0]?.classes?.includes('launches') ?? false;

export class Repeats {
  readonly #failures = new LRUCache<string, number>({ max: MAX_CALLS });
  readonly #launches = new LRUCache<string, number>({ max: MAX_CALLS });
  /** No call has failed more often. While it is low, a new call need not be looked up. */
  #mostFailures = 0;
  #wasStuck = false;

  /** Whether this is the call by which the session first proves to be stuck. */
  getsStuckWith(call: ToolCall): boolean {
    if (this.#wasStuck || this.#mostFailures + 1 < STUCK_AT) return false;
    return (this.#failures.peek(keyOfCall(call)) ?? 0) + 1 >= STUCK_AT;
  }

  launchesLike(effect: Effect): number {
    return this.#launches.peek(keyOfLaunch(effect)) ?? 0;
  }

  /** `call` is the call that a result answers. */
  absorb({ body }: Subject, call: Subject | undefined): void {
    if (body.kind === 'user_prompt') for (const counts of [this.#failures, this.#launches]) counts.clear();
    if (body.kind === 'tool_call') this.#wasStuck ||= this.getsStuckWith(body);
    if (body.kind !== 'tool_result' || call?.body.kind !== 'tool_call') return;
    if (hasFailed(body)) {
      const key = keyOfCall(call.body);
      const failures = (this.#failures.peek(key) ?? 0) + 1;
      this.#failures.set(key, failures);
      this.#mostFailures = Math.max(this.#mostFailures, failures);
      return;
    }
    if (this.#failures.size > 0) this.#failures.delete(keyOfCall(call.body));
    for (const launch of call.facts.effects?.filter(isLaunch) ?? []) {
      this.#launches.set(keyOfLaunch(launch), this.launchesLike(launch) + 1);
    }
  }
}
