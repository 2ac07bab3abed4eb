import type { ObservedBody, TrustZone } from '../../../src-shared/events.ts';
import type { Rulebook } from '../rules/rulebook.ts';

/** A sign of injection in a text. */
export interface Mark {
  rule: string;
  signal: string;
  /** The span that fired, as it stands in `reveal(text)`. */
  text: string;
  /** Strong enough that a call which follows the passage around it is following an injection. */
  hostile: boolean;
}

export const marksIn = (_body: ObservedBody, _zone: TrustZone, _rulebook: Rulebook): Mark[] => [];
