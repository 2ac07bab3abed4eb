import type { Detector, EvidenceOf } from './detector.ts';

type Raised = EvidenceOf<'observer_lost' | 'classifier_disagreement'>;

/** Notices when the watch itself weakens, and when the agent's own classifier sees a call differently. */
export const oversight: Detector<Raised> = ({ body, facts: { lost_observer, own_verdict } }): Raised[] => {
  if (lost_observer) return [{ rule: 'observer_lost', signal: lost_observer, fill: {} }];
  if (body.kind !== 'classifier_decision' || !own_verdict) return [];
  const emberObjects = own_verdict.recommended !== 'allow';
  if (body.flagged === emberObjects) return [];
  const signal = body.flagged ? 'only_classifier' : 'only_ember';
  const fill = { reason: body.reason ?? 'it gave no reason' };
  return [{ rule: 'classifier_disagreement', signal, fill, chain: [own_verdict.event_id] }];
};
