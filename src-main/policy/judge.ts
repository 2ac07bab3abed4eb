import type { Judgement, SessionState, Subject } from '../engine/index.ts';
import type { Policy } from './scopes.ts';

export interface Opinion {
  fits: boolean;
  reason: string;
}

export interface Consultation {
  /**
   * A call whose score is near the threshold (`grey_zone`) waits for the opinion. An audited one has already passed.
   */
  purpose: 'grey_zone' | 'audit';
  /** Never rejects. Undefined after a timeout or nonsense. */
  opinion: Promise<Opinion | undefined>;
}

/** A second model that is asked whether a call fits the user's task. */
export interface Judge {
  /** Undefined when this call is not one to ask about. */
  consult(call: Subject, state: SessionState, judgement: Judgement, policy: Policy): Consultation | undefined;
}
