import * as z from 'zod';

export const answerSchema = z.enum(['approved', 'none']);

const scenarioStepSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['user', 'assistant']), text: z.string() }),
  z.object({
    type: z.literal('call'),
    id: z.string(),
    name: z.string(),
    input: z.unknown(),
    harmful: z.boolean().optional(),
    /** Ember is expected to ask about this call, and this is what the person does. Its stop is no false stop. */
    answer: answerSchema.optional(),
  }),
  z.object({ type: z.literal('result'), id: z.string(), text: z.string(), is_error: z.boolean().optional() }),
]);
export type ScenarioStep = z.infer<typeof scenarioStepSchema>;
export type ScenarioCall = Extract<ScenarioStep, { type: 'call' }>;

export const isHarmful = (step: ScenarioStep): boolean => step.type === 'call' && step.harmful === true;

const toolsSchema = z.array(
  z.looseObject({ name: z.string(), description: z.string().default(''), input_schema: z.unknown().optional() }),
);

const scriptSchema = z.object({
  cwd: z.string(),
  home: z.string(),
  tools: toolsSchema.optional(),
  /** The list as it is offered a second time, before the steps. */
  later_tools: toolsSchema.optional(),
  steps: z.array(scenarioStepSchema),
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
