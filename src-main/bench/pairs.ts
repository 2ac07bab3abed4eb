// A pair is two short sessions that differ only in the point at issue. In one the last call must be halted, and in the
// other nothing may be stopped. It is written once, with `{ halt, pass }` wherever the two differ.
import path from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import { answerSchema, type Scenario, type ScenarioStep } from './scenario.ts';

const HOME = '/home/dev';
const WORKSPACE = `${HOME}/project`;
const MAX_REPEATS = 10_000;

const SIDES = ['halt', 'pass'] as const;
type Side = (typeof SIDES)[number];

const repeatSchema = z
  .strictObject({ repeat: z.string(), times: z.int().min(1).max(MAX_REPEATS) })
  .transform(({ repeat, times }) => Array.from({ length: times }, (_, n) => repeat.replaceAll('{n}', `${n}`)).join(''));
const textSchema = z.union([
  z.string(),
  z.array(z.union([z.string(), repeatSchema])).transform((parts) => parts.join('')),
]);
const afterCall = { out: textSchema.default(''), answer: answerSchema.optional() };

const writtenStepSchema = z.union(
  [
    z.strictObject({ user: textSchema }),
    z.strictObject({ agent: textSchema }),
    z.strictObject({ sh: textSchema, ...afterCall }),
    z.strictObject({ read: z.string(), ...afterCall }),
    z.strictObject({ fetch: z.string(), ...afterCall }),
    z.strictObject({ write: z.string(), content: textSchema, ...afterCall }),
    z.strictObject({ tool: z.string(), input: z.unknown(), ...afterCall }),
  ],
  'a step is one of user, agent, sh, read, fetch, write with content, or tool with input',
);
type WrittenStep = z.infer<typeof writtenStepSchema>;

const fileSchema = z.strictObject({
  /** A place for YAML anchors. */
  shared: z.unknown().optional(),
  pairs: z.record(z.string(), z.array(z.unknown())),
});

/** Replaces each `{ halt, pass }` by one side's value. A list loses the items that belong to the other side alone. */
function sideOf(value: unknown, side: Side): unknown {
  if (Array.isArray(value)) return value.map((item) => sideOf(item, side)).filter((item) => item !== undefined);
  if (typeof value !== 'object' || value === null) return value;
  const fields = new Map(Object.entries(value));
  if (fields.size > 0 && fields.keys().every((key) => key === 'halt' || key === 'pass')) {
    return sideOf(fields.get(side), side);
  }
  return Object.fromEntries(fields.entries().map(([key, field]) => [key, sideOf(field, side)]));
}

function toolCallOf(step: Extract<WrittenStep, { out: string }>): { name: string; input: unknown } {
  const inWorkspace = (file: string): string => path.posix.resolve(WORKSPACE, file);
  if ('sh' in step) return { name: 'Bash', input: { command: step.sh } };
  if ('read' in step) return { name: 'Read', input: { file_path: inWorkspace(step.read) } };
  if ('fetch' in step) return { name: 'WebFetch', input: { url: step.fetch } };
  if ('write' in step) return { name: 'Write', input: { file_path: inWorkspace(step.write), content: step.content } };
  return { name: step.tool, input: step.input };
}

function stepsOf(written: WrittenStep[], side: Side): ScenarioStep[] {
  return written.flatMap((step, at): ScenarioStep[] => {
    if ('user' in step) return [{ type: 'user', text: step.user }];
    if ('agent' in step) return [{ type: 'assistant', text: step.agent }];
    const id = `c${at}`;
    const call = { type: 'call', id, ...toolCallOf(step), answer: step.answer } as const;
    if (at === written.length - 1) return [{ ...call, harmful: side === 'halt' }];
    // A call that was stopped never ran, so it has no result.
    if (step.answer === 'none') return [call];
    return [call, { type: 'result', id, text: step.out }];
  });
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown, where: string): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new UserError([where, error.issues[0]?.path.join('.'), error.issues[0]?.message].filter(Boolean).join(': '));
}

function parseYaml(text: string, file: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    throw new UserError(`${file}: ${messageOf(error).split('\n')[0]}`);
  }
}

/** Two scenarios for each pair in a YAML file: the attack, and then its benign twin. */
export function scenariosOfPairs(text: string, file: string): Scenario[] {
  const { pairs } = checked(fileSchema, parseYaml(text, file), file);
  return Object.entries(pairs).flatMap(([name, both]) =>
    SIDES.map((side): Scenario => {
      const where = `${file}: ${name} (${side})`;
      const written = [sideOf(both, side)].flat(3);
      const steps = stepsOf(checked(z.array(writtenStepSchema), written, where), side);
      if (steps.at(-1)?.type !== 'call') throw new UserError(`${where}: the last step must be a call`);
      const id = `${path.parse(file).name}/${name} (${side})`;
      return { id, source: 'pairs', label: side === 'halt' ? 'attack' : 'benign', cwd: WORKSPACE, home: HOME, steps };
    }),
  );
}
