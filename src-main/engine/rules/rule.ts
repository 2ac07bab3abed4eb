import { z } from 'zod';
import { TRUST_ZONES } from '../../../src-shared/events.ts';

const identifier = z.string().regex(/^[a-z][a-z0-9_]*$/, 'expected lower-case letters, digits and underscores');

/** One value or several; a condition holds when any of them does. */
const anyOf = <T extends z.ZodType>(item: T): z.ZodType<z.output<T>[] | undefined> =>
  z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item).min(1).optional());

/** Picks out an effect of a call, and the operand that it is about. */
const conditionSchema = z.strictObject({
  kind: anyOf(z.enum(['read', 'write', 'delete', 'execute', 'send', 'install', 'change'])),
  trait: anyOf(z.string()),
  unless_trait: anyOf(z.string()),
  zone: anyOf(z.enum(TRUST_ZONES)),
  class: anyOf(z.string()),
  unless_class: anyOf(z.string()),
});
export type Condition = z.infer<typeof conditionSchema>;

const signalSchema = z.strictObject({
  severity: z.number().min(0).max(20),
  /** The finding's sentence. `{via}` and `{operand}` are filled in. */
  says: z.string().min(1),
  /** Absent for a signal that a detector raises. */
  when: conditionSchema.optional(),
});
export type SignalRule = z.infer<typeof signalSchema>;

/** A shell command, or any other call. */
const exampleSchema = z.union([z.string(), z.strictObject({ tool: z.string(), input: z.unknown() })]);
export type Example = z.infer<typeof exampleSchema>;

export const ruleSchema = z.strictObject({
  id: identifier,
  title: z.string().min(1),
  description: z.string().min(1),
  /** The kind of risk, which is all that the agent is told. */
  risk: z.string().min(1),
  owasp: z.array(z.string().regex(/^MCP(0[1-9]|10)$/)).default([]),
  signals: z.record(identifier, signalSchema),
  examples: z
    .strictObject({ fires: z.array(exampleSchema).default([]), quiet: z.array(exampleSchema).default([]) })
    .prefault({}),
});
export type Rule = z.infer<typeof ruleSchema>;
