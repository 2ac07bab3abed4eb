import type { Effect } from '../../../src-shared/effects.ts';
import type { Subject } from '../facts.ts';

/** What a call leaves in a file, as far as a later call needs it. */
export interface FileFact {
  path: string;
}

export const fileFactsOf = (_effects: Effect[], _files: SessionFiles): FileFact[] => [];

/** The files that the session has written or downloaded. */
export class SessionFiles {
  absorb(_subject: Subject): void {}
}
