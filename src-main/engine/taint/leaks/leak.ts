import type { Leak } from '../../facts.ts';
import { UserWords } from '../../grants/user-words.ts';
import type { EgressTables } from '../../stakes/host-tables.ts';
import { Fingerprinter, SecretMemory } from '../../stakes/secrets/fingerprints.ts';
import { Readings } from '../readings.ts';

export type Found = Omit<Leak, 'effect'>;

/** What the search for leaks needs to know of the session. */
export interface LeakContext {
  state: { secrets: SecretMemory; user: UserWords; readings: Readings };
  rulebook: { egress: EgressTables };
  fingerprinter: Fingerprinter;
}
