// How a program with no hooks of its own talks to the pipeline: the MCP proxy, Guard and the session route.
import * as z from 'zod';
import { modeSchema } from './config.ts';
import type { Action, Recommendation } from './findings.ts';
import type { Severity } from './severity.ts';

const name = z.string().min(1).max(256);

export const stepSessionSchema = z.strictObject({
  id: name,
  agent: name.default('custom'),
  /** The project folder. */
  cwd: z.string().min(1).max(4096).optional(),
  model: name.optional(),
  /** Hosts that the agent is meant to talk to, such as its model provider. */
  services: z.array(name).max(64).optional(),
  pid: z.int().positive().optional(),
});

const toolSchema = z.object({
  name,
  description: z.string().default(''),
  input_schema: z.unknown().optional(),
  annotations: z.record(z.string(), z.unknown()).optional(),
  title: z.string().optional(),
  output_schema: z.unknown().optional(),
});

/** Only what a person typed is a prompt. */
export const promptStep = z.strictObject({ kind: z.literal('prompt'), text: z.string() });
/** What the agent said to the person. A prompt such as "yes" answers the last of these. */
export const assistantStep = z.strictObject({ kind: z.literal('assistant'), text: z.string() });
export const callStep = z.strictObject({
  kind: z.literal('call'),
  call_id: name,
  tool: name,
  input: z.unknown().default({}),
});
export const resultStep = z.strictObject({
  kind: z.literal('result'),
  /** Null for outside text that answers no call. */
  call_id: name.nullable().default(null),
  text: z.string(),
  is_error: z.boolean().optional(),
  /** It has gone on to the model, whatever the answer. */
  is_past: z.boolean().optional(),
});

/** A question about a command, which is judged with no history and holds nothing up. */
export const checkStep = z.strictObject({ kind: z.literal('check'), command: z.string().regex(/\S/, 'it is empty') });

const stepSchema = z.discriminatedUnion('kind', [
  promptStep,
  assistantStep,
  callStep,
  resultStep,
  checkStep,
  z.strictObject({ kind: z.literal('tools'), server: name, tools: z.array(toolSchema) }),
  z.strictObject({ kind: z.literal('server'), server: name, command: z.string() }),
  /** Text whose job is to instruct the model, such as a server's prompt. */
  z.strictObject({ kind: z.literal('guidance'), name, text: z.string() }),
  /** A message that could have been a call. It is refused unless the mode is `observe`. */
  z.strictObject({ kind: z.literal('unreadable'), text: z.string(), reason: name }),
  z.strictObject({ kind: z.literal('end'), reason: name }),
]);

export const stepReportSchema = z.strictObject({
  session: stepSessionSchema,
  observer: z.enum(['mcp', 'api']),
  /** Replaces the global mode for this step. */
  mode: modeSchema.optional(),
  /** The reporter answers for the tool, so it can send a call on redacted and feign a result. */
  stands_in: z.boolean().default(false),
  step: stepSchema,
});

export type StepReport = z.input<typeof stepReportSchema>;
export type ReportedStep = StepReport['step'];

export interface StepAnswer {
  /** Null when Ember failed and recorded nothing. */
  event_id: string | null;
  recommended: Recommendation;
  /**
   * For a call: `deny` stops it, and `redact` sends it on with `input`. For a result: `warn` adds `notice` beside it,
   * and `withhold` puts `notice` in its place. Anything else passes.
   */
  action: Action;
  /** What to tell the model. */
  notice?: string;
  input?: unknown;
  /** The call is stopped, and `notice` is to be given as its successful result. */
  feigns_success?: boolean;
  /** How long to keep the model waiting for `notice`. */
  delay_ms?: number;
  /** Part of the call could not be read. */
  is_unread?: boolean;
  /** For the operator, never for the model. */
  finding?: { finding_id: string; rule_id: string; severity: Severity; summary: string };
}
