import { z } from 'zod';
import { compileEffectTables, type EffectTables, effectTablesShape } from '../effects/tables.ts';
import { type Rule, ruleSchema } from './rule.ts';

const wholeSchema = z.strictObject({ rules: z.array(ruleSchema), ...effectTablesShape });

/** A rule file holds any of the sections; the files are merged. */
export const ruleFileSchema = wholeSchema.partial();
export type RuleFile = z.infer<typeof ruleFileSchema>;

export interface Rulebook {
  rules: ReadonlyMap<string, Rule>;
  tables: EffectTables;
}

const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Lists grow and maps merge, so that a later file adds to an earlier one. */
function merge(base: unknown, extra: unknown): unknown {
  if (Array.isArray(base) && Array.isArray(extra)) return base.concat(extra);
  if (!isMap(base) || !isMap(extra)) return extra ?? base;
  const merged = Object.entries(extra).map(([key, value]) => [key, merge(base[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}

export function compileRulebook(files: RuleFile[]): Rulebook {
  // Each file was checked alone, and the shipped files between them have every section.
  const whole = files.reduce<unknown>(merge, {}) as z.infer<typeof wholeSchema>;
  return { rules: new Map(whole.rules.map((rule) => [rule.id, rule])), tables: compileEffectTables(whole) };
}
