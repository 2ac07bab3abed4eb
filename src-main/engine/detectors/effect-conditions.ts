import type { Effect, Operand } from '../../../src-shared/effects.ts';
import type { Origin } from '../../../src-shared/provenance.ts';
import type { Condition, OriginName, SignalRule } from '../rules/rule.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import type { SessionState } from '../session-state.ts';
import type { Language } from '../text/language.ts';
import type { Detector, Evidence } from './detector.ts';

/** How far each source of an effect is distrusted. One that nobody named counts as 1. */
const DISTRUST = { user: 0.2, topic: 0.35, order: 1.25, injection: 1.5 };

interface Hit {
  effect: Effect;
  operand: Operand | undefined;
  origin: Origin | undefined;
}

function namesOf(origin: Origin | undefined): OriginName[] {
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

type Conditional = Rulebook['conditionalSignals'][number];
const candidatesBySignals = new WeakMap<readonly Conditional[], Map<string, Conditional[]>>();
const MAX_SHAPES = 2000;

/** The signals that an effect of this kind, with these traits and classes, could raise. Such shapes are few. */
function candidatesFor({ kind, traits, operands }: Effect, signals: readonly Conditional[]): Conditional[] {
  let byShape = candidatesBySignals.get(signals);
  if (!byShape || byShape.size > MAX_SHAPES) candidatesBySignals.set(signals, (byShape = new Map()));
  const classes = [...new Set(operands.flatMap((operand) => operand.classes ?? []))];
  const shape = `${kind} ${traits.join()} ${classes.join()}`;
  const candidates =
    byShape.get(shape) ??
    signals.filter(
      ({ when }) => allows(when.kind, kind) && allowsAny(when.trait, traits) && allowsAny(when.class, classes),
    );
  byShape.set(shape, candidates);
  return candidates;
}

const effectMeets = (effect: Effect, when: Condition): boolean =>
  allows(when.kind, effect.kind) &&
  allowsAny(when.trait, effect.traits) &&
  allowsAny(when.and_trait, effect.traits) &&
  !hasAny(when.unless_trait, effect.traits) &&
  allows(when.via, effect.via) &&
  allows(when.act, effect.act) &&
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
    .filter(({ origin }) => allowsAny(when.origin, namesOf(origin)) && !hasAny(when.unless_origin, namesOf(origin)))
    .map((hit) => ({ ...hit, effect }));
}

function distrustOf({ origin }: Hit, signal: SignalRule, { user, readings }: SessionState, language: Language): number {
  const names = namesOf(origin);
  if (names.includes('injection')) return DISTRUST.injection;
  if (signal.inexcusable) return 1;
  if (names.includes('user')) return DISTRUST.user;
  if (names.includes('order')) return DISTRUST.order;
  if (signal.asked_with.some((phrase) => user.says(phrase))) return DISTRUST.user;
  return origin?.standing !== 'order' && readings.projectSpeaksOf(signal.topics, language) ? DISTRUST.topic : 1;
}

/** Raises every signal that a rule file describes with `when`. */
export const effectConditions: Detector = (
  { id, facts: { effects = [] } },
  state,
  { conditionalSignals, language },
  attempt = (look) => look(),
) => {
  const evidence: Evidence[] = [];
  for (const effect of effects) {
    for (const { rule, name, signal, when } of candidatesFor(effect, conditionalSignals)) {
      for (const hit of attempt(() => hitsOf(effect, when, effects))) {
        const operand = hit.operand ?? effect.operands.find(({ role }) => role !== 'command');
        evidence.push({
          rule,
          signal: name,
          distrust: distrustOf(hit, signal, state, language),
          fill: { via: effect.via, operand: operand?.shown ?? operand?.value ?? '', command: effect.span },
          operand: hit.operand && hit.operand.role !== 'command' ? hit.operand.value : effect.span,
          span: { event_id: id, text: effect.span },
          chain: [hit.origin?.event_id, operand?.made_by].filter((eventId) => eventId !== undefined),
        });
      }
    }
  }
  return evidence;
};
