import type { Grant } from '../../../../src-shared/findings.ts';
import type { Grants } from '../../grants/grants.ts';
import type { SessionState } from '../../session/session-state.ts';
import type { Language } from '../../text/language.ts';
import { needleOf } from '../../text/names.ts';
import { candidatesFor, type Hit, hitsOf, originNamesOf } from '../conditions.ts';
import type { SignalRule } from '../rule.ts';
import type { Detector, Evidence } from './detector.ts';
import { describeTarget } from '../../stakes/environments.ts';

/** How far each source of an effect is distrusted. One that nobody named counts as 1. */
const DISTRUST = { topic: 0.35, order: 1.25, injection: 1.5 };

const runsCode = ({ effect, operand }: Hit): boolean =>
  effect.kind === 'install' || (effect.kind === 'execute' && operand !== undefined && operand.role !== 'command');

/** What the person said that allows this, if anything. */
function grantFor(hit: Hit, signal: SignalRule, grants: Grants): Grant | undefined {
  const { effect, operand, origin } = hit;
  if (signal.needs_request) {
    const isInNamedFolder =
      effect.kind === 'delete' && origin?.from === 'user' && !operand?.classes?.includes('git_folder');
    return (
      grants.forRequest(effect, operand, signal.granted_by, signal.delegable) ??
      (isInNamedFolder && operand ? grants.forFolderHolding(operand) : undefined)
    );
  }
  // Pointing the agent at a site is no request to run what the site offers.
  const isOnlyPointedAt =
    operand?.role === 'host' && runsCode(hit) && !grants.hasVerb(['install', 'run']) && !grants.speaksOf('installer');
  if (origin?.from === 'user' && (!isOnlyPointedAt || effect.origin?.from === 'user')) {
    return grants.givenIn(origin.event_id, needleOf(operand?.written ?? effect.span));
  }
  return (
    grants.forSession(effect, operand, signal.granted_by) ??
    signal.asked_with.map((phrase) => grants.saying(phrase)).find(Boolean) ??
    grants.agreedTo(
      [
        effect.span,
        ...(operand && operand.role !== 'command'
          ? [
              operand.written,
              operand.shown ?? operand.value,
              ...(operand.classes?.includes('in_workspace') ? operand.value.split('/').slice(-1) : []),
            ]
          : []),
      ].map(needleOf),
    )
  );
}

function weightOf(
  hit: Hit,
  signal: SignalRule,
  { grants, seen }: SessionState,
  language: Language,
): Pick<Evidence, 'distrust' | 'grant'> {
  const names = originNamesOf(hit.origin);
  if (names.includes('injection')) return { distrust: DISTRUST.injection };
  if (signal.inexcusable) return {};
  const grant = grantFor(hit, signal, grants);
  // The agent may be speaking for an attacker, so a yes to it runs no code and reads no secret that outside content chose.
  const isBeyondAssent = names.includes('outside') && (runsCode(hit) || hit.operand?.zone === 'sensitive_local');
  if (grant?.by === 'assent' && !isBeyondAssent) return { grant };
  if (names.includes('order')) return { distrust: DISTRUST.order };
  if (grant?.by === 'words') return { grant };
  return hit.origin?.standing !== 'order' && seen.projectSpeaksOf(signal.topics, language)
    ? { distrust: DISTRUST.topic }
    : {};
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
          effect,
          ...weightOf(hit, signal, state, language),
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
