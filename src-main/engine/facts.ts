import type { Effect } from '../../src-shared/effects.ts';
import type { ObservedBody, TrustZone } from '../../src-shared/events.ts';
import type { FileFact } from './effects/session-files.ts';
import type { Leak } from './egress/leaks.ts';
import type { Mark } from './text/marks.ts';
import type { ToolFacts } from './tools/tool-facts.ts';

/** What `extract` learned from the raw event. Facts are stored, so that `decide` never needs the raw event again. */
export interface Facts {
  effects?: Effect[];
  unreadable?: string[];
  /** The shell's directory once the call has run. */
  cwd?: string;
  /** The zone of whatever the call will return. */
  result_zone?: TrustZone;
  /** Keyed prints of the secrets in the event. */
  secrets?: number[];
  leaks?: Leak[];
  files?: FileFact[];
  marks?: Mark[];
  tools?: ToolFacts;
}

/** An event as the engine sees it after extraction, and as the log gives it back: masked, with its facts. */
export interface Subject {
  id: string;
  actor: string | null;
  zone: TrustZone;
  body: ObservedBody;
  facts: Facts;
}
