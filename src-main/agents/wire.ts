import type { IncomingHttpHeaders } from 'node:http';
import type { ResultChannel, ToolDefinition } from '../../src-shared/events.ts';
import type { Observation, SessionRef } from '../../src-shared/observations.ts';

/** What some clients say about a text. */
interface TextOrigin {
  /** The client's own word for what kind of text it is. */
  label?: string;
  /** Stays the same when the history is rearranged. */
  partId?: string;
  /** For a message from one agent to another. */
  between?: { from: string; to: string };
}

/** How a result came, when the client did not run a call for it. */
interface ResultOrigin {
  /** Set if it answers no call that Ember has judged. */
  channel?: ResultChannel;
  /** It stands in the model's own turn, so the model has read it and it is never changed. */
  isFromProvider?: boolean;
}

/** One piece of a conversation, with the protocol's wrapping removed. `message` numbers the message it is in. */
export type Block = { message: number } & (
  | ({ type: 'text'; role: 'user' | 'assistant' | 'system'; text: string } & TextOrigin)
  | { type: 'call'; id: string; name: string; input: unknown; unreadable?: string }
  | ({ type: 'result'; id: string; text: string; isError: boolean } & ResultOrigin)
);

/** A request to a model, in no particular protocol. */
export interface ModelRequest {
  headers: IncomingHttpHeaders;
  model: string | undefined;
  system: string;
  tools: ToolDefinition[];
  blocks: Block[];
  /** The parsed body, for fields that only one client sends. */
  body: Record<string, unknown>;
}

/** Whose conversation a request belongs to, and how to read its blocks. */
export interface Conversation {
  session: SessionRef;
  /** The subagent's id; absent for the main agent. */
  actor?: string;
  /** Where the next call will run, if the client has said that it moved. */
  cwd?: string;
  /** A side request (title, classifier, page summary) is no part of the session's history. */
  isSide: boolean;
  /** The events in `blocks[index]`. The reply's blocks are appended to the request's and read the same way. */
  observe(blocks: readonly Block[], index: number): Observation[];
  /** The events in the text that answers a side request. */
  observeAnswer?(text: string): Observation[];
}

export interface WireDialect {
  /** Undefined when the request is not from this client. */
  recognise(request: ModelRequest): Conversation | undefined;
}
