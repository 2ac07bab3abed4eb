import type { Effect, Operand } from '../../../src-shared/effects.ts';
import type { Paranoia } from '../../../src-shared/config.ts';
import type { Facts } from '../facts.ts';
import { byNearness, hitsOf, missesOf, originNamesOf } from './conditions.ts';
import { SIGNALS_IN_CODE } from './raised-signals.ts';
import type { Rule } from './rule.ts';
import type { Rulebook } from './rulebook.ts';

const MAX_SHOWN = 8;

/** The keys that have a value, spelt as a condition would spell them. */
function keysOf(values: Record<string, string | boolean | readonly string[] | undefined>): string {
  const given = Object.entries(values).flatMap(([key, value = []]) => {
    const list = [value].flat();
    return list.length === 0 ? [] : `${key}: ${list.length > 1 ? `[${list.join(', ')}]` : list.join()}`;
  });
  return `{ ${given.join(', ')} }`;
}

const operandLine = ({ value, role, zone, classes, origin }: Operand): string =>
  `  ${keysOf({ operand: value, role, zone, class: classes, origin: originNamesOf(origin) })}`;

function effectLines({ kind, via, traits, act, asked, environment, fed_by, operands }: Effect, at: number): string[] {
  const feeders = fed_by?.map((feeder) => `effect ${feeder + 1}`);
  const keys = keysOf({ kind, via, trait: traits, act, asked, environment: environment?.kind, fed_by: feeders });
  return [`Effect ${at + 1}: ${keys}`, ...operands.slice(0, MAX_SHOWN).map(operandLine)];
}

function conditionLines({ id, signals }: Rule, effects: Effect[], rulebook: Rulebook, paranoia: Paranoia): string[] {
  const conditions = [
    ...rulebook.conditionalSignals.map(({ rule, name, when }) => ({ rule, name, when, isMotif: false })),
    ...rulebook.motifSignals.map(({ rule, name, motif }) => ({ rule, name, when: motif.when, isMotif: true })),
  ].filter(({ rule }) => rule === id);

  const met = conditions.filter(({ when }) => effects.some((effect) => hitsOf(effect, when, effects).length > 0));
  if (met.length > 0) {
    return met.map(({ name, isMotif }) => {
      const from = signals[name]?.from_paranoia ?? paranoia;
      if (from > paranoia)
        return `The call meets ${name}, which counts only from paranoia ${from}, not at ${paranoia}.`;
      return isMotif
        ? `The call meets the last step of ${name}, but the earlier calls do not meet its "after".`
        : `The call meets ${name}, but its weight comes to 0.`;
    });
  }
  const [nearest] = conditions
    .flatMap(({ name, when }) =>
      effects.flatMap((effect) => missesOf(effect, when, effects).map((miss) => ({ ...miss, name }))),
    )
    .sort(byNearness);
  if (!nearest) return [];
  const effect = effects.indexOf(nearest.effect) + 1;
  return [`The nearest signal is ${nearest.name}. Effect ${effect} fails on ${nearest.failed.join(', and on ')}.`];
}

function unconditionalLines({ id, signals }: Rule): string[] {
  const names = Object.entries(signals).flatMap(([name, { when, motif }]) => (when || motif ? [] : name));
  const raised = names.filter((name) => SIGNALS_IN_CODE.includes(`${id}.${name}`));
  const dead = names.filter((name) => !raised.includes(name));
  return [
    ...(raised.length > 0 ? [`Ember's own code looks for ${raised.join(', ')}, and found nothing that counts.`] : []),
    ...dead.map((name) => `${name} can never fire: it has no "when" or "motif", and Ember's code does not raise it.`),
  ];
}

/** Why a rule made no finding, as lines for its author. `call` is undefined where there was no call. */
export function explainSilence(rule: Rule, call: Facts | undefined, rulebook: Rulebook, paranoia: Paranoia): string[] {
  if (!call) return ['The example has no call.', ...unconditionalLines(rule)];
  const { effects = [], unreadable = [] } = call;
  return [
    ...(effects.length === 0 ? ['The call has no effects.'] : effects.slice(0, MAX_SHOWN).flatMap(effectLines)),
    ...(effects.length > MAX_SHOWN ? [`The call has ${effects.length} effects in all.`] : []),
    ...unreadable.map(({ detail }) => `Part of the call could not be read: ${detail}.`),
    ...conditionLines(rule, effects, rulebook, paranoia),
    ...unconditionalLines(rule),
  ];
}
