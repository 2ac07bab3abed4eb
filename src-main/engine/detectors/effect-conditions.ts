import type { Effect, Operand } from '../../../src-shared/effects.ts';
import type { Condition } from '../rules/rule.ts';
import type { Detector, Evidence } from './detector.ts';

const hasAny = (wanted: readonly string[] | undefined, present: readonly string[] = []): boolean =>
  wanted?.some((name) => present.includes(name)) ?? false;

const effectMeets = (effect: Effect, when: Condition): boolean =>
  (when.kind?.includes(effect.kind) ?? true) &&
  (!when.trait || hasAny(when.trait, effect.traits)) &&
  !hasAny(when.unless_trait, effect.traits);

const operandMeets = (operand: Operand, when: Condition): boolean =>
  (!when.zone || when.zone.some((zone) => zone === operand.zone)) &&
  (!when.class || hasAny(when.class, operand.classes)) &&
  !hasAny(when.unless_class, operand.classes);

/** Raises every signal that a rule file describes with `when`. */
export const effectConditions: Detector = ({ id, facts }, _state, { rules }) => {
  const evidence: Evidence[] = [];
  if (!facts.effects) return evidence;
  for (const rule of rules.values()) {
    for (const [signal, { when }] of Object.entries(rule.signals)) {
      if (!when) continue;
      for (const effect of facts.effects) {
        const operand = effectMeets(effect, when) && effect.operands.find((each) => operandMeets(each, when));
        if (!operand) continue;
        const fill = { via: effect.via, operand: operand.value };
        evidence.push({ rule: rule.id, signal, fill, span: { event_id: id, text: effect.span } });
      }
    }
  }
  return evidence;
};
