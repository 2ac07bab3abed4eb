import type { Effect } from '../../../src-shared/effects.ts';
import type { ExtractContext } from '../extract-context.ts';

/** Something in an outbound effect that should not leave. */
export interface Leak {
  /** The index of the effect. */
  effect: number;
  /** The event that the data came from, where that is known. */
  source?: string;
  /** The text that fired, as the call spelt it. */
  text: string;
  /** An encoded secret, which is masked wherever the call has it. */
  conceal?: boolean;
}

export const leaksIn = (_effects: Effect[], _context: ExtractContext): Leak[] => [];
