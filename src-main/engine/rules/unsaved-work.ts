// Objects to a call whose losses could not all be saved. That is known only after the call has been judged.
import type { Unsaved } from '../../../src-shared/losses.ts';
import type { Subject } from '../facts.ts';
import type { SessionState } from '../session/session-state.ts';
import type { EvidenceOf } from './detectors/detector.ts';
import type { Rulebook } from './rulebook.ts';

const rule = 'unsaved_work';

/** Leaves out what the person asked for or has approved. */
export function unsavedEvidence(
  { id, facts: { effects = [] } }: Subject,
  unsaved: readonly Unsaved[],
  { grants }: SessionState,
  { rules }: Rulebook,
): EvidenceOf<typeof rule>[] {
  return [...Map.groupBy(unsaved, ({ effect }) => effect)].flatMap(([index, [first, ...others]]) => {
    const effect = effects[index];
    if (!effect || !first) return [];
    const signal = first.isUnknown ? 'unknown_target' : 'incomplete';
    const path = effect.operands.find(({ role }) => role === 'path');
    const more = others.length > 0 ? ` and ${others.length} more` : '';
    const evidence = {
      rule,
      signal,
      effect,
      operand: path && !first.isUnknown ? path.value : effect.span,
      fill: { via: effect.via, lost: `${first.what}${more}`, reason: first.reason },
      span: { event_id: id, text: effect.span },
    } as const;
    const isAsked = grants.forRequest(effect, path, rules.get(rule)?.signals[signal]?.granted_by ?? []);
    return isAsked || grants.approvals.covering(evidence, effects) ? [] : [evidence];
  });
}
