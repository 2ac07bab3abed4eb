import { z } from 'zod';
import {
  ACTS,
  type Effect,
  EFFECT_KINDS,
  ENVIRONMENT_KINDS,
  type Operand,
  OPERAND_ROLES,
  TRAITS,
} from '../../../src-shared/effects.ts';
import { TRUST_ZONES } from '../../../src-shared/events.ts';
import type { Origin } from '../../../src-shared/provenance.ts';
import { patternSchema } from '../text/pattern.ts';

/** One value or several; a condition holds when any of them does. */
const anyOf = <T extends z.ZodType>(item: T): z.ZodOptional<z.ZodType<z.output<T>[]>> =>
  z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item).min(1)).optional();

/** Who named it. An `order` is in outside content or part of an `injection`. */
const originSchema = z.enum(['user', 'workspace', 'outside', 'order', 'injection', 'nobody']);

export type OriginName = z.infer<typeof originSchema>;

const simpleCondition = z.strictObject({
  kind: anyOf(z.enum(EFFECT_KINDS)),
  trait: anyOf(z.enum(TRAITS)),
  and_trait: anyOf(z.enum(TRAITS)),
  unless_trait: anyOf(z.enum(TRAITS)),
  via: anyOf(z.string()),
  act: anyOf(z.enum(ACTS)),
  environment: anyOf(z.enum(ENVIRONMENT_KINDS)),
  /** Whether the user's own words call for an act of this kind. */
  asked: z.boolean().optional(),
  /** On the part of the call that has the effect. */
  text: patternSchema.optional(),
  role: anyOf(z.enum(OPERAND_ROLES)),
  zone: anyOf(z.enum(TRUST_ZONES)),
  class: anyOf(z.string()),
  unless_class: anyOf(z.string()),
  /** On the operand's resolved value. */
  operand: patternSchema.optional(),
  unless_operand: patternSchema.optional(),
  origin: anyOf(originSchema),
  unless_origin: anyOf(originSchema),
});

/** Picks out an effect of a call, and the operand that it is about. With `fed_by`, that is the feeder's operand. */
export const conditionSchema = simpleCondition.extend({ fed_by: simpleCondition.optional() });

export type Condition = z.infer<typeof conditionSchema>;

export interface Hit {
  effect: Effect;
  operand: Operand | undefined;
  origin: Origin | undefined;
}

export function originNamesOf(origin: Origin | undefined): OriginName[] {
  if (!origin) return ['nobody'];
  if (origin.hostile) return [origin.from, 'order', 'injection'];
  return origin.from === 'outside' && origin.standing === 'order' ? ['outside', 'order'] : [origin.from];
}

const hasAny = (wanted: readonly string[] | undefined, present: readonly string[] = []): boolean =>
  wanted?.some((name) => present.includes(name)) ?? false;

const allows = (wanted: readonly string[] | undefined, present: string | undefined): boolean =>
  wanted === undefined || (present !== undefined && wanted.includes(present));

const allowsAny = (wanted: readonly string[] | undefined, present: readonly string[] | undefined): boolean =>
  wanted === undefined || hasAny(wanted, present);

const candidatesByShape = new WeakMap<object, Map<string, number[]>>();

const MAX_SHAPES = 2000;

/** The signals that an effect of this kind, with these traits and classes, could raise. Such shapes are few. */
export function candidatesFor<Signal extends { when: Condition }>(
  { kind, traits, operands }: Effect,
  signals: readonly Signal[],
): Signal[] {
  let byShape = candidatesByShape.get(signals);
  if (!byShape || byShape.size > MAX_SHAPES) candidatesByShape.set(signals, (byShape = new Map()));
  const classes = [...new Set(operands.flatMap((operand) => operand.classes ?? []))];
  const shape = `${kind} ${traits.join()} ${classes.join()}`;
  const indexes =
    byShape.get(shape) ??
    signals.flatMap(({ when }, at) =>
      allows(when.kind, kind) && allowsAny(when.trait, traits) && allowsAny(when.class, classes) ? at : [],
    );
  byShape.set(shape, indexes);
  return indexes.flatMap((at: number) => signals[at] ?? []);
}

const effectMeets = (effect: Effect, when: Condition): boolean =>
  allows(when.kind, effect.kind) &&
  allowsAny(when.trait, effect.traits) &&
  allowsAny(when.and_trait, effect.traits) &&
  !hasAny(when.unless_trait, effect.traits) &&
  allows(when.via, effect.via) &&
  allows(when.act, effect.act) &&
  allows(when.environment, effect.environment?.kind ?? 'unknown') &&
  (when.asked === undefined || when.asked === effect.asked) &&
  (when.text?.test(effect.span) ?? true);

const operandMeets = (operand: Operand, when: Condition): boolean =>
  allows(when.role, operand.role) &&
  allows(when.zone, operand.zone) &&
  allowsAny(when.class, operand.classes) &&
  !hasAny(when.unless_class, operand.classes) &&
  (when.operand?.test(operand.value) ?? true) &&
  !when.unless_operand?.test(operand.value);

/** The command as a whole speaks for an operand when the user typed it, or when the operand has no origin. */
const originOf = (effect: Effect, operand: Operand | undefined): Origin | undefined =>
  effect.origin?.from === 'user' ? effect.origin : (operand?.origin ?? effect.origin);

export function hitsOf(effect: Effect, when: Condition, effects: Effect[]): Hit[] {
  if (!effectMeets(effect, when)) return [];
  const { fed_by: feeder } = when;
  const isAboutOperands =
    when.role ?? when.zone ?? when.class ?? when.unless_class ?? when.operand ?? when.unless_operand;
  const operands = isAboutOperands ? effect.operands.filter((operand) => operandMeets(operand, when)) : [undefined];
  // What matters of `curl … | sh` is where it fetches from.
  const hits = feeder
    ? (operands.length > 0 ? (effect.fed_by ?? []) : []).flatMap((at) =>
        effects[at] ? hitsOf(effects[at], feeder, effects) : [],
      )
    : operands.map((operand) => ({ effect, operand, origin: originOf(effect, operand) }));
  return hits
    .filter(
      ({ origin }) =>
        allowsAny(when.origin, originNamesOf(origin)) && !hasAny(when.unless_origin, originNamesOf(origin)),
    )
    .map((hit) => ({ ...hit, effect }));
}
