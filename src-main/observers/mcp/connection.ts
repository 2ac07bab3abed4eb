// What the two directions of one MCP connection share.
import { LRUCache } from 'lru-cache';
import type { ReportedStep, StepAnswer } from '../../../src-shared/steps.ts';
import type { JsonObject } from '../../agents/json.ts';
import type { Patience } from '../hooks/ask-monitor.ts';

const MAX_REMEMBERED = 4096;

export type Report = (step: ReportedStep, patience?: Patience) => Promise<StepAnswer>;

export type Rewrite = (message: JsonObject) => JsonObject;

/** What is done with one message. Both functions get the message with its numbers spelt as they were sent. */
export interface Fate {
  /** Absent for a message that goes on as it is. */
  rewrite?: Rewrite;
  /** Set for a message that does not go on. It gives the reply to the sender, if one is due. */
  refuse?: (message: JsonObject) => JsonObject | undefined;
  isCancelled?: boolean;
}

/** A call that was let through. */
export interface PassedCall {
  id: string;
  tool: string;
  /** A digest of the tool and its arguments, by which a retry is known. */
  print: string;
  /** Set if it went on redacted: its new arguments, and what the model is to read beside the result. */
  redacted?: { input: unknown; notice: string };
}

/** A request of the client. */
export interface Asked {
  method: string;
  call?: PassedCall;
  wantsResultType: boolean;
  /** The task that it asks about. */
  taskId?: string;
}

/** The official client treats the ids `"1"` and `1` as the same. */
export const keyOf = (id: unknown): string => (typeof id === 'string' ? id : (JSON.stringify(id) ?? ''));

export class Connection {
  readonly server: string;
  readonly report: Report;
  /** The requests that await a response, by their id. */
  readonly asked = new LRUCache<string, Asked>({ max: MAX_REMEMBERED });
  /** The request that started each task, by the task's id. */
  readonly tasks = new LRUCache<string, Asked>({ max: MAX_REMEMBERED });
  /** The calls that the server has told the client to send again with more input, by their print. */
  readonly awaitingRetry = new LRUCache<string, PassedCall>({ max: MAX_REMEMBERED });
  /** Empty for a tool that declares none. */
  readonly outputSchemas = new LRUCache<string, JsonObject>({ max: MAX_REMEMBERED });

  constructor(server: string, report: Report) {
    this.server = server;
    this.report = report;
  }
}
