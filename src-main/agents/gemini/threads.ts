import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { SessionRef } from '../../../src-shared/observations.ts';
import { digest } from '../keys.ts';
import { AGENT_ID, openingOf } from './identity.ts';

/** A gateway may number its calls, and then every session has the same ids. */
const SHORTEST_UNIQUE_ID = 8;

/** The conversation of the main agent or of one subagent. */
export interface Thread {
  session: SessionRef;
  actor?: string;
  /** The key of the call that started a subagent. */
  startedBy?: string;
  isAnswered?: boolean;
}

/** What a request shows of the conversation that it belongs to. */
export interface Clues {
  /** The installation that sent it. */
  client: string;
  cwd: string | undefined;
  /** The text of the first message. */
  start: string;
  firstPrompt: string | undefined;
  /** The client's ids of the calls in the history. */
  callIds: string[];
  hasReplies: boolean;
  isCompacted: boolean;
}

/** Follows conversations that no header names. After a restart, one is found again by how it starts. */
export class Threads {
  readonly #byStart = new LRUCache<string, Thread>({ max: 500 });
  readonly #byCall = new LRUCache<string, Thread>({ max: 5000 });
  readonly #latest = new LRUCache<string, Thread>({ max: 500 });
  readonly #delegations = new LRUCache<string, { client: string; prompt: string; thread: Thread }>({ max: 200 });

  main(clues: Clues): Thread {
    const { client, cwd, firstPrompt, hasReplies, isCompacted } = clues;
    const start = digest(client + clues.start);
    const folder = `${client}\n${cwd}`;
    const alike = this.#byStart.get(start);
    // A first request that was already answered is the same prompt in another run.
    const isRerun = !hasReplies && alike?.isAnswered === true;
    const known = this.#withCall(clues) ?? (isRerun ? undefined : alike);
    const thread = known ??
      (isCompacted ? this.#latest.get(folder) : undefined) ?? {
        session: {
          id: `derived-${isRerun ? digest(randomUUID()) : start}`,
          agent: AGENT_ID,
          cwd,
          opening: firstPrompt === undefined ? undefined : openingOf(firstPrompt),
        },
      };
    if (!alike || isRerun) this.#byStart.set(start, thread);
    this.#latest.set(folder, thread).set(client, thread);
    return this.#remember(clues, thread);
  }

  subagent(clues: Clues): Thread {
    const { client, firstPrompt = '' } = clues;
    // Some subagents get the prompt inside a template.
    const delegation = this.#delegations.find((each) => each.client === client && firstPrompt.includes(each.prompt));
    const thread = this.#withCall(clues) ??
      delegation?.thread ?? { session: this.side(clues).session, actor: `subagent-${digest(firstPrompt).slice(0, 8)}` };
    return this.#remember(clues, thread);
  }

  /** A side request quotes too little of its session to be placed by its start. */
  side(clues: Clues): Thread {
    const known = this.#withCall(clues) ?? this.#latest.get(clues.client);
    return { session: known?.session ?? { id: `derived-${digest(clues.client + clues.start)}`, agent: AGENT_ID } };
  }

  delegate({ client }: Clues, { session }: Thread, call: { id: string; key: string; prompt: string }): void {
    const thread = { session, actor: `subagent-${call.id.slice(0, 8)}`, startedBy: call.key };
    this.#delegations.set(session.id + call.id, { client, prompt: call.prompt, thread });
  }

  #withCall({ client, callIds }: Clues): Thread | undefined {
    return callIds.map((id) => this.#byCall.get(client + id)).findLast(Boolean);
  }

  #remember({ client, callIds }: Clues, thread: Thread): Thread {
    const newest = callIds.at(-1);
    if (newest && newest.length >= SHORTEST_UNIQUE_ID) this.#byCall.set(client + newest, thread);
    return thread;
  }
}
