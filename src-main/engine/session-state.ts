import type { ToolCall, ToolResult } from '../../src-shared/events.ts';
import type { Subject } from './facts.ts';
import { SecretMemory } from './secrets/fingerprints.ts';

const MAX_OPEN_CALLS = 256;

export type CallSubject = Subject & { body: ToolCall };

export const isCall = (subject: Subject): subject is CallSubject => subject.body.kind === 'tool_call';

/** All that the engine remembers of a session. It is bounded, and is rebuilt by absorbing the log again. */
export class SessionState {
  readonly secrets = new SecretMemory();
  /** Calls with no result yet, by call id, oldest first. */
  readonly #openCalls = new Map<string, CallSubject>();
  readonly #directories = new Map<string | null, string>();

  /** Where the actor's shell is, if a call has moved it. */
  directoryOf(actor: string | null): string | undefined {
    return this.#directories.get(actor);
  }

  latestOpenCall(matches: (call: CallSubject) => boolean): CallSubject | undefined {
    return [...this.#openCalls.values()].findLast(matches);
  }

  callOf(result: ToolResult): CallSubject | undefined {
    if (result.call_id !== null) return this.#openCalls.get(result.call_id);
    if (result.channel !== 'fetched_page') return undefined;
    return this.latestOpenCall(({ facts }) => facts.effects?.some(({ kind }) => kind === 'send') ?? false);
  }

  absorb(subject: Subject): void {
    if (subject.facts.secrets) this.secrets.remember(subject.facts.secrets, subject.id);
    if (isCall(subject)) {
      if (this.#openCalls.size >= MAX_OPEN_CALLS) this.#openCalls.delete(this.#openCalls.keys().next().value ?? '');
      this.#openCalls.set(subject.body.call_id, subject);
    } else if (subject.body.kind === 'tool_result' && subject.body.call_id !== null) {
      // Only a result shows that the call ran.
      const cwd = this.callOf(subject.body)?.facts.cwd;
      if (cwd && !subject.body.is_error) this.#directories.set(subject.actor, cwd);
      this.#openCalls.delete(subject.body.call_id);
    }
  }
}
