import * as z from 'zod';
import { UserError } from '../../../src-shared/errors.ts';
import { compileTextTables, type TextTables, textTablesShape } from '../advisors/wording/tables.ts';
import { compileEffectTables, type EffectTables, effectTablesShape } from '../effects/tables.ts';
import { compileToolTables, type ToolTables, toolTablesShape } from '../effects/tools/tables.ts';
import { compileEgressTables, type EgressTables, egressTablesShape } from '../stakes/host-tables.ts';
import { compileLanguage, type Language } from '../text/language.ts';
import { patternSchema } from '../text/pattern.ts';
import type { Condition } from './conditions.ts';
import { type Motif, type Rule, ruleSchema, type SignalRule } from './rule.ts';

/** Stands, among rule ids, for every pattern that matches the wording of attacks. */
const PHRASES = 'phrases';

/** A YAML list, or one text with commas between the entries. */
const wordList = z.preprocess(
  (value) => (typeof value === 'string' ? value.split(',') : value),
  z.array(z.string().trim().min(1)),
);

const actionSchema = z.strictObject({ words: wordList, via: patternSchema });

const wholeSchema = z.strictObject({
  rules: z.array(ruleSchema),
  boundary_actions: z.record(z.string(), actionSchema),
  lists: z.record(z.string(), wordList),
  ...effectTablesShape,
  ...egressTablesShape,
  ...textTablesShape,
  ...toolTablesShape,
});

/** A rule file holds any of the sections; the files are merged. */
export const ruleFileSchema = wholeSchema.partial();
export type RuleFile = z.infer<typeof ruleFileSchema>;

export interface Rulebook {
  rules: ReadonlyMap<string, Rule>;
  conditionalSignals: readonly { rule: string; name: string; signal: SignalRule; when: Condition }[];
  motifSignals: readonly { rule: string; name: string; motif: Motif }[];
  /** What a boundary can forbid, by name. */
  actions: ReadonlyMap<string, z.infer<typeof actionSchema>>;
  language: Language;
  tables: EffectTables;
  egress: EgressTables;
  text: TextTables;
  tools: ToolTables;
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

export function compileRulebook(files: RuleFile[], without: readonly string[] = []): Rulebook {
  // Each file was checked alone, and the shipped files between them have every section.
  const whole = files.reduce<unknown>(merge, {}) as z.infer<typeof wholeSchema>;
  const rules = new Map(whole.rules.map((rule) => [rule.id, rule]));
  for (const name of new Set(without)) {
    if (name !== PHRASES && !rules.delete(name)) throw new UserError(`no rule has the id ${name}`);
  }
  const conditionalSignals = [...rules.values()].flatMap(({ id, signals }) =>
    Object.entries(signals).flatMap(([name, signal]) =>
      signal.when ? [{ rule: id, name, signal, when: signal.when }] : [],
    ),
  );
  const motifSignals = [...rules.values()].flatMap(({ id, signals }) =>
    Object.entries(signals).flatMap(([name, { motif }]) => (motif ? [{ rule: id, name, motif }] : [])),
  );
  const language = compileLanguage(whole.lists);
  const tools = compileToolTables(whole, language);
  return {
    rules,
    conditionalSignals,
    motifSignals,
    actions: new Map(Object.entries(whole.boundary_actions)),
    language,
    tables: compileEffectTables(whole),
    egress: compileEgressTables(whole),
    text: compileTextTables(without.includes(PHRASES) ? { ...whole, instruction_patterns: [] } : whole),
    tools,
  };
}
