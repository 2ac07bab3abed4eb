import type { ObservedBody } from '../../src-shared/events.ts';
import type { Place } from './place.ts';
import type { Rulebook } from './rules/rulebook.ts';
import type { Fingerprinter } from './secrets/fingerprints.ts';
import type { SessionState } from './session-state.ts';
import type { Pin } from './tools/registry.ts';

export interface ExtractContext {
  state: SessionState;
  place: Place;
  rulebook: Rulebook;
  fingerprinter: Fingerprinter;
  /** The masked body last seen under the event's pin, in this session or an earlier one. */
  pinned?: ObservedBody;
  /** The tools of configured servers as earlier sessions had them. */
  toolPins?: { get(name: string): Pin | undefined };
}
