import type { SessionState } from '../../session/session-state.ts';
import type { Language } from '../../text/language.ts';
import { candidatesFor, type Hit, hitsOf, originNamesOf } from '../conditions.ts';
import type { SignalRule } from '../rule.ts';
import type { Detector, Evidence } from './detector.ts';
import { describeTarget } from '../../stakes/environments.ts';

/** How far each source of an effect is distrusted. One that nobody named counts as 1. */
const DISTRUST = { user: 0.2, topic: 0.35, order: 1.25, injection: 1.5 };

function distrustOf({ origin }: Hit, signal: SignalRule, { user, readings }: SessionState, language: Language): number {
  const names = originNamesOf(origin);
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
          fill: {
            via: effect.via,
            operand: operand?.shown ?? operand?.value ?? '',
            command: effect.span,
            ...describeTarget(effect),
          },
          operand: hit.operand && hit.operand.role !== 'command' ? hit.operand.value : effect.span,
          span: { event_id: id, text: effect.span },
          chain: [hit.origin?.event_id, operand?.made_by].filter((eventId) => eventId !== undefined),
        });
      }
    }
  }
  return evidence;
};
