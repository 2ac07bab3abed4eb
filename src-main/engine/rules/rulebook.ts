import * as z from 'zod';
import { UserError } from '../../../src-shared/errors.ts';
import type { TrustZone } from '../../../src-shared/events.ts';
import { compileTextTables, type TextTables, textTablesShape } from '../advisors/wording/tables.ts';
import { compileEffectTables, type EffectTables, effectTablesShape } from '../effects/tables.ts';
import { compileToolTables, type ToolTables, toolTablesShape } from '../effects/tools/tables.ts';
import { compileEgressTables, type EgressTables, egressTablesShape } from '../stakes/host-tables.ts';
import { compileLanguage, type Language } from '../text/language.ts';
import { patternSchema } from '../text/pattern.ts';
import { compileCondition, type Condition, conditionSchema, type WrittenCondition } from './condition-syntax.ts';
import { SIGNALS_IN_CODE } from './raised-signals.ts';
import { type Rule, ruleSchema, type SignalRule } from './rule.ts';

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
  conditions: z.record(z.string(), conditionSchema),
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

/** What an earlier call of a motif must have returned or done. */
export interface MotifStep {
  returns?: TrustZone;
  when?: Condition;
}

export interface Motif {
  after: MotifStep[];
  when: Condition;
  linked: boolean;
  once: boolean;
}

export interface Rulebook {
  rules: ReadonlyMap<string, Rule>;
  /** Every signal that any file defines, as `rule.signal`. One that `rules` lacks was replaced or left out on purpose. */
  definedSignals: ReadonlySet<string>;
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

function compileSignals(
  rules: Iterable<Rule>,
  files: RuleFile[],
): Pick<Rulebook, 'conditionalSignals' | 'motifSignals'> {
  // A later definition of a name replaces an earlier one, as with rules. Merging their keys would change what both mean.
  const named = new Map(files.flatMap(({ conditions = {} }) => Object.entries(conditions)));
  for (const name of named.keys()) compileCondition({ is: [name] }, named, `conditions.${name}`);

  const signals = [...rules].flatMap(({ id: rule, signals: own }) =>
    Object.entries(own).map(([name, signal]) => {
      const compile = (when: WrittenCondition): Condition => compileCondition(when, named, `${rule}.${name}`);
      return { rule, name, signal, compile };
    }),
  );
  return {
    conditionalSignals: signals.flatMap(({ rule, name, signal, compile }) =>
      signal.when ? [{ rule, name, signal, when: compile(signal.when) }] : [],
    ),
    motifSignals: signals.flatMap(({ rule, name, signal: { motif }, compile }) => {
      if (!motif) return [];
      const after = motif.after.map(({ returns, ...when }) => ({
        returns,
        when: Object.keys(when).length > 0 ? compile(when) : undefined,
      }));
      return [{ rule, name, motif: { ...motif, after, when: compile(motif.when) } }];
    }),
  };
}

export function compileRulebook(files: RuleFile[], without: readonly string[] = []): Rulebook {
  // Each file was checked alone, and the shipped files between them have every section.
  const whole = files.reduce<unknown>(merge, {}) as z.infer<typeof wholeSchema>;
  const definedSignals = new Set(
    whole.rules.flatMap(({ id, signals }) => Object.keys(signals).map((name) => `${id}.${name}`)),
  );
  const missing = SIGNALS_IN_CODE.filter((id) => !definedSignals.has(id));
  if (missing.length > 0) throw new UserError(`no rule defines the signal ${missing.join(', ')}, which Ember uses`);
  const rules = new Map(whole.rules.map((rule) => [rule.id, rule]));
  for (const name of new Set(without)) {
    if (name !== PHRASES && !rules.delete(name)) throw new UserError(`no rule has the id ${name}`);
  }
  const language = compileLanguage(whole.lists);
  const tools = compileToolTables(whole, language);
  return {
    rules,
    definedSignals,
    ...compileSignals(rules.values(), files),
    actions: new Map(Object.entries(whole.boundary_actions)),
    language,
    tables: compileEffectTables(whole),
    egress: compileEgressTables(whole),
    text: compileTextTables(without.includes(PHRASES) ? { ...whole, instruction_patterns: [] } : whole),
    tools,
  };
}
