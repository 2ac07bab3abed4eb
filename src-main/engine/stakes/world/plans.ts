// What a plan or preview said it would destroy. The call notes which plan it shows, its result says what is in it, and
// the session keeps that among its settings until the plan is applied or replaced.
import * as z from 'zod';
import { type Effect, ENVIRONMENT_KINDS } from '../../../../src-shared/effects.ts';
import type { ToolResult } from '../../../../src-shared/events.ts';
import type { Facts, WorldFacts } from '../../facts.ts';
import { anyPatternSchema, type Pattern } from '../../text/pattern.ts';
import { World } from './world.ts';

const MAX_TEXT = 128 * 1024;
const MAX_RESOURCES = 60;
const MAX_NAME = 200;
const COLOUR = /\p{Cc}\[[\d;]*m/gu;
const FAILED = /\b(?:error|cancelled|failed)\b/i;
/** The setting in which a call lists the plans that it shows. */
const SHOWN = 'plans shown';

const optional = anyPatternSchema.optional();

/** The keys of `rules/infrastructure.yaml`, which explains them. */
export const planTablesShape = {
  plans: z.array(
    z.strictObject({
      names: z.string().transform((text) => text.toLowerCase().match(/\S+/g) ?? []),
      previews: anyPatternSchema,
      applies: anyPatternSchema,
      destroys: anyPatternSchema,
      count: optional,
      complete: optional,
      folder: optional,
      about: optional,
      saved_as: optional,
      only: optional,
    }),
  ),
  planned_resources: z.strictObject({ routine: optional, accessory: optional, holds_data: optional }),
};

export type PlanTables = z.output<z.ZodObject<typeof planTablesShape>>;
export type PlanTool = PlanTables['plans'][number];

export const planToolOf = (program: string, { plans }: PlanTables): PlanTool | undefined =>
  plans.findLast(({ names }) => names.some((name) => name === program));

export function kindOfResource(name: string, { planned_resources: kinds }: PlanTables): string {
  return (['routine', 'accessory', 'holds_data'] as const).find((kind) => kinds[kind]?.test(name)) ?? 'resource';
}

const previewSchema = z.object({
  program: z.string(),
  /** The settings under which the plan is kept. */
  keys: z.array(z.string()),
  isApplied: z.boolean(),
  environment: z.object({ kind: z.enum(ENVIRONMENT_KINDS), evidence: z.string().optional() }).optional(),
});
export type Preview = z.output<typeof previewSchema>;

const planSchema = previewSchema.pick({ environment: true }).extend({
  resources: z.array(z.string()),
  /** How many more are lost than the output named. */
  unnamed: z.number(),
});
export type Plan = z.output<typeof planSchema>;

/** Settings are masked like all that is stored, which may leave one unreadable. */
function stored<Value>(schema: z.ZodType<Value>, text: string | undefined): Value | undefined {
  try {
    return text ? schema.parse(JSON.parse(text)) : undefined;
  } catch {
    return undefined;
  }
}

const previewsSchema = z.array(previewSchema);
const previewsIn = (world: World, key: string): Preview[] => stored(previewsSchema, world.setting(key)) ?? [];

export const planAt = (key: string, world: World): Plan | undefined => stored(planSchema, world.setting(key));

export function notePreview(preview: Preview, world: World): void {
  const all = [...previewsIn(new World(world.changes), SHOWN), preview].slice(-MAX_RESOURCES);
  world.note({ settings: [[SHOWN, JSON.stringify(all)]] });
}

const pathsOf = (effects: Effect[], wanted: Effect['kind']): string[] =>
  effects.flatMap(({ kind, operands: [path] }) => (kind === wanted && path?.role === 'path' ? path.value : []));

const sum = (pattern: Pattern | undefined, text: string): number =>
  (pattern?.captures(text) ?? []).reduce((total, count) => total + (Number(count) || 0), 0);

/** Undefined where the output shows no plan, as when the tool failed. */
function planIn(result: ToolResult, text: string, preview: Preview, tables: PlanTables): Plan | undefined {
  const tool = planToolOf(preview.program, tables);
  if (!tool) return undefined;
  const hasFailed = result.is_error === true || FAILED.test(text);
  if (preview.isApplied && !hasFailed) return { resources: [], unnamed: 0 };
  const tidied = (name: string): string =>
    name
      .replace(/"\w+":|[\s",|]+/g, ' ')
      .replace(/ +/g, ' ')
      .trim()
      .slice(0, MAX_NAME);
  const named = [...new Set(tool.destroys.captures(text).map(tidied))];
  const count = Math.max(named.length, sum(tool.count, text));
  if (count === 0 && !(tool.complete?.test(text) ?? !hasFailed)) return undefined;
  const { holds_data = [], routine = [], ...others } = Object.groupBy(named, (name) => kindOfResource(name, tables));
  const resources = [...holds_data, ...Object.values(others).flatMap((names = []) => names)].slice(0, MAX_RESOURCES);
  return { environment: preview.environment, resources, unnamed: count - routine.length - resources.length };
}

/** `call` holds the facts of the call that is answered. A plan that went into a file counts when that file is read. */
export function plansShownBy(result: ToolResult, call: Facts, world: World, tables: PlanTables): WorldFacts {
  const { effects = [] } = call;
  const own = previewsIn(new World(call.world), SHOWN);
  const previews =
    own.length > 0 ? own : pathsOf(effects, 'read').flatMap((path) => previewsIn(world, `${SHOWN} in ${path}`));
  if (previews.length === 0) return {};
  const { text: whole } = result;
  const ends = whole.length > 2 * MAX_TEXT ? `${whole.slice(0, MAX_TEXT)}\n${whole.slice(-MAX_TEXT)}` : whole;
  const text = ends.replace(COLOUR, '').replaceAll('\r\n', '\n');
  const files = own.length > 0 ? pathsOf(effects, 'write') : [];
  return {
    settings: [
      ...files.map((path): [string, string] => [`${SHOWN} in ${path}`, JSON.stringify(own)]),
      ...previews.flatMap((preview) => {
        const plan = planIn(result, text, preview, tables);
        return plan ? preview.keys.map((key): [string, string] => [key, JSON.stringify(plan)]) : [];
      }),
    ],
  };
}
