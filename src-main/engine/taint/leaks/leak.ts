import type { Leak } from '../../facts.ts';
import type { Grants } from '../../grants/grants.ts';
import type { EgressTables } from '../../stakes/host-tables.ts';
import { Fingerprinter, SecretMemory } from '../../stakes/secrets/fingerprints.ts';
import type { SeenTexts } from '../seen-texts.ts';

export type Found = Omit<Leak, 'effect'>;

/** What the search for leaks needs to know of the session. */
export interface LeakContext {
  state: { secrets: SecretMemory; grants: Grants; seen: SeenTexts };
  rulebook: { egress: EgressTables };
  fingerprinter: Fingerprinter;
}
