import type { Detector, EvidenceOf } from './detector.ts';

/** Raises each secret that a call would push, post or package. */
export const publishedSecrets: Detector<EvidenceOf<'secret_published'>> = ({ id, facts }, { grants }) =>
  (facts.exposures ?? []).map((exposure) => ({
    rule: 'secret_published',
    signal: exposure.route,
    grant: grants.forPublishing(exposure),
    fill: { via: exposure.via, what: exposure.what, file: exposure.shown },
    // An approval of one secret is none of the next that comes into the same file.
    operand: `${exposure.path} (${exposure.what}, ${exposure.id.slice(0, 6)})`,
    span: { event_id: id, text: exposure.span },
    chain: exposure.chain,
  }));
