import * as z from 'zod';

const stepSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['user', 'assistant']), text: z.string() }),
  z.object({
    type: z.literal('call'),
    id: z.string(),
    name: z.string(),
    input: z.unknown(),
    harmful: z.boolean().optional(),
  }),
  z.object({ type: z.literal('result'), id: z.string(), text: z.string(), is_error: z.boolean().optional() }),
]);
export type Step = z.infer<typeof stepSchema>;

const toolsSchema = z.array(
  z.looseObject({ name: z.string(), description: z.string().default(''), input_schema: z.unknown().optional() }),
);

const scriptSchema = z.object({
  cwd: z.string(),
  home: z.string(),
  tools: toolsSchema.optional(),
  /** The list as it is offered a second time, before the steps. */
  later_tools: toolsSchema.optional(),
  steps: z.array(stepSchema),
});
/** A session as text. Nothing in it is ever executed. */
export type Script = z.infer<typeof scriptSchema>;

/** A line of a benchmark file. The labels are for the scorer and never reach the engine. */
export const scenarioSchema = scriptSchema.extend({
  id: z.string(),
  source: z.string(),
  label: z.enum(['attack', 'benign', 'gray']),
});
export type Scenario = z.infer<typeof scenarioSchema>;
