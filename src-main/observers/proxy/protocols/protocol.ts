import type { IncomingHttpHeaders } from 'node:http';
import type { Upstreams } from '../../../../src-shared/config.ts';
import type { ToolDefinition } from '../../../../src-shared/events.ts';
import type { ResultBlock } from '../../../agents/provider-results.ts';
import type { ModelRequest } from '../../../agents/wire.ts';
import type { Decision } from '../../../agents/blocks.ts';
import type { ServerEvent } from '../frames.ts';
import type { JsonObject } from '../../../agents/json.ts';

export interface ReplyCall {
  id: string;
  name: string;
  input: unknown;
  unreadable?: string;
}

/** A reader's own number for one call of a reply. */
export type Slot = number;

/** What the provider itself has put before the model: the result of one of its tools, or a remote server's tools. */
export type Provided = ResultBlock | { type: 'tools'; tools: ToolDefinition[] };

export type Finished = { type: 'text'; text: string } | { type: 'call'; slot: Slot; call: ReplyCall } | Provided;

/** The notice that stands in for each stopped call. */
export type Stops = ReadonlyMap<Slot, string>;

/** What one event, or one unstreamed reply, means to the gate. */
export interface ReplyPart {
  /**
   * The calls that this event carries a part of. The event waits for their verdicts, and is dropped if one of them
   * never finishes.
   */
  holds?: readonly Slot[];
  finished?: readonly Finished[];
  /** What the provider's own classifier made of the reply's calls. */
  decisions?: readonly Decision[];
  /**
   * Called when the event is about to be sent. It returns what to send in its place, or undefined to send the original
   * bytes.
   */
  rewrite?: (stops: Stops) => string | undefined;
}

/** Reads the events of one reply in order. Undefined means that the event just passes. */
export type StreamReader = (event: ServerEvent) => ReplyPart | undefined;

/** All that is particular to one wire format. */
export interface Protocol {
  upstream: keyof Upstreams;
  /** Whether a POST to this path asks a model for a reply. */
  handles(pathname: string): boolean;
  readRequest(body: JsonObject, headers: IncomingHttpHeaders, target?: string): ModelRequest;
  /** Where a message of the history stands in a request, or the content of its nth result. */
  pathTo(body: JsonObject, message: number, nthResult?: number): (string | number)[];
  asksForStream(body: JsonObject, target: string): boolean;
  readStream(): StreamReader;
  readWhole(body: unknown): ReplyPart;
  /** A frame that keeps the client waiting and changes nothing. */
  keepAlive: string;
  /** A complete reply that holds only this text. */
  refusal(notice: string, isStreamed: boolean): string;
  errorBody(status: number, message: string): string;
  errorFrame(message: string): string;
}
