// Matches compiled conditions against the effects of a call, and says why one does not match.
import type { Effect, Operand } from '../../../src-shared/effects.ts';
import type { Origin } from '../../../src-shared/provenance.ts';
import type { Alternative, Check, Condition, OriginName } from './condition-syntax.ts';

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

const candidatesByShape = new WeakMap<object, Map<string, number[]>>();

const MAX_SHAPES = 2000;

const fitsShape = (effect: Effect, { onEffect, onOperand }: Alternative): boolean =>
  onEffect.every(({ key, holds }) => (key !== 'kind' && key !== 'trait') || holds(effect)) &&
  onOperand.every(({ key, holds }) => key !== 'class' || effect.operands.some(holds));

/** The signals that an effect of this kind, with these traits and classes, could raise. Such shapes are few. */
export function candidatesFor<Signal extends { when: Condition }>(
  effect: Effect,
  signals: readonly Signal[],
): Signal[] {
  let byShape = candidatesByShape.get(signals);
  if (!byShape || byShape.size > MAX_SHAPES) candidatesByShape.set(signals, (byShape = new Map()));
  const classes = [...new Set(effect.operands.flatMap((operand) => operand.classes ?? []))];
  const shape = `${effect.kind} ${effect.traits.join()} ${classes.join()}`;
  const indexes =
    byShape.get(shape) ??
    signals.flatMap(({ when }, at) => (when.some((alternative) => fitsShape(effect, alternative)) ? at : []));
  byShape.set(shape, indexes);
  return indexes.flatMap((at: number) => signals[at] ?? []);
}

const passes = <Target>(target: Target, checks: Check<Target>[]): boolean => checks.every(({ holds }) => holds(target));

/** The command as a whole speaks for an operand when the user typed it, or when the operand has no origin. */
const hitOn = (effect: Effect, operand?: Operand): Hit => ({
  effect,
  operand,
  origin: effect.origin?.from === 'user' ? effect.origin : (operand?.origin ?? effect.origin),
});

/** Inside a `not`, `given` may already have an operand. The checks are then about that one, and otherwise about any. */
function operandHits(given: Hit, { onOperand }: Alternative): Hit[] {
  const { effect, operand } = given;
  if (onOperand.length === 0) return [given];
  if (operand) return passes(operand, onOperand) ? [given] : [];
  return effect.operands.filter((each) => passes(each, onOperand)).map((each) => hitOn(effect, each));
}

const feederHits = (effect: Effect, feeder: Condition, effects: Effect[]): Hit[] =>
  (effect.fed_by ?? []).flatMap((at) => (effects[at] ? hitsOf(effects[at], feeder, effects) : []));

function alternativeHits(given: Hit, alternative: Alternative, effects: Effect[]): Hit[] {
  const { effect } = given;
  const { onEffect, onOrigin, feeders, exclusions } = alternative;
  if (!passes(effect, onEffect)) return [];
  const own = operandHits(given, alternative);
  if (own.length === 0) return [];
  const stands = (hit: Hit): boolean =>
    passes(originNamesOf(hit.origin), onOrigin) &&
    !exclusions.some((excluded) => excluded.some((each) => alternativeHits(hit, each, effects).length > 0));

  // What matters of `curl … | sh` is where it fetches from, so the feeder supplies the operand and its origin.
  const [fed, ...alsoFed] = feeders.map((feeder) => feederHits(effect, feeder, effects));
  if (!fed) return own.filter(stands);
  if (alsoFed.some((hits) => hits.length === 0)) return [];
  return fed.filter(({ origin }) => own.some((hit) => stands({ ...hit, origin }))).map((hit) => ({ ...hit, effect }));
}

export function hitsOf(effect: Effect, when: Condition, effects: Effect[]): Hit[] {
  const whole = hitOn(effect);
  const hits = when.flatMap((alternative) => alternativeHits(whole, alternative, effects));
  return when.length > 1 && hits.length > 1 ? [...new Map(hits.map((hit) => [hit.operand, hit])).values()] : hits;
}

/** How near an effect came to meeting a condition. */
export interface Miss {
  effect: Effect;
  /** How many keys held. */
  held: number;
  /** The keys that did not, as `zone: external_local`. */
  failed: string[];
}

const shown = ({ key, wanted }: Omit<Check<never>, 'holds'>): string => `${key}: ${wanted}`;

const described = (condition: Condition): string =>
  condition
    .map(({ onEffect, onOperand, onOrigin, feeders, exclusions }) => {
      const keys = [
        ...[...onEffect, ...onOperand, ...onOrigin].map(shown),
        ...feeders.map((feeder) => `fed_by: ${described(feeder)}`),
        ...exclusions.map((excluded) => `not: ${described(excluded)}`),
      ];
      return `{ ${keys.join(', ')} }`;
    })
    .join(' or ');

/** Sorts the miss with the largest share of keys that held first. */
export const byNearness = (a: Miss, b: Miss): number =>
  b.held / (b.held + b.failed.length) - a.held / (a.held + a.failed.length) || a.failed.length - b.failed.length;

/** For an effect with no hits: what fails in each alternative, on each operand. */
export function missesOf(effect: Effect, when: Condition, effects: Effect[]): Miss[] {
  return when.flatMap(({ onEffect, onOperand, onOrigin, feeders, exclusions }) => {
    const fed = feeders.map((feeder) => ({ feeder, hits: feederHits(effect, feeder, effects) }));
    const operands = onOperand.length > 0 && effect.operands.length > 0 ? effect.operands : [undefined];
    return operands.map((operand): Miss => {
      const { origin } = fed[0]?.hits[0] ?? hitOn(effect, operand);
      const isMet = (each: Alternative): boolean =>
        alternativeHits({ effect, operand, origin }, each, effects).length > 0;
      const keys = [
        ...onEffect.map((check) => ({ text: shown(check), holds: check.holds(effect) })),
        ...onOperand.map((check) => ({ text: shown(check), holds: operand !== undefined && check.holds(operand) })),
        ...onOrigin.map((check) => ({ text: shown(check), holds: check.holds(originNamesOf(origin)) })),
        ...fed.map(({ feeder, hits }) => ({ text: `fed_by: ${described(feeder)}`, holds: hits.length > 0 })),
        ...exclusions.map((excluded) => ({ text: `not: ${described(excluded)}`, holds: !excluded.some(isMet) })),
      ];
      const failed = keys.filter(({ holds }) => !holds).map(({ text }) => text);
      return { effect, held: keys.length - failed.length, failed };
    });
  });
}
