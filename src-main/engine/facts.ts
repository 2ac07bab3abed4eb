import type { Effect, Unknown } from '../../src-shared/effects.ts';
import type { ObservedBody, TrustZone } from '../../src-shared/events.ts';
import type { Recommendation } from '../../src-shared/findings.ts';
import type { Familiarity } from './baseline/familiarity.ts';
import type { ConfigFacts } from './configuration/config-facts.ts';
import type { Stated } from './boundaries/limits.ts';
import type { FileFact } from './effects/session-files.ts';
import type { Leak } from './egress/leaks.ts';
import type { AuditFacts } from './supply-chain.ts';
import type { Mark } from './text/marks.ts';
import type { ChangedTool } from './tools/lasting-pins.ts';
import type { ToolFacts } from './tools/tool-facts.ts';

/** What the pipeline knows of an event and the event does not say. */
export interface Circumstances {
  /** Set for a call in a session that is not active. */
  standing?: 'paused' | 'terminated';
  /** The boundaries that a call goes against. */
  crossed?: Stated[];
  denied_in_a_row?: number;
  /** Hosts that the agent is meant to talk to, from now on. */
  services?: string[];
  /** What vetpkg has said of the event's packages. */
  audit?: AuditFacts;
  honeytoken?: { how: 'read' | 'used'; path: string };
  lost_observer?: 'gate' | 'transcript';
  /** For a classifier's decision: what Ember made of the same call. */
  own_verdict?: { event_id: string; recommended: Recommendation };
}

/** What `extract` learned from the raw event. Facts are stored, so that `decide` never needs the raw event again. */
export interface Facts extends Circumstances, Familiarity {
  effects?: Effect[];
  unreadable?: Unknown[];
  /** The shell's directory once the call has run. */
  cwd?: string;
  /** The zone of whatever the call will return. */
  result_zone?: TrustZone;
  /** Keyed prints of the secrets in the event. */
  secrets?: number[];
  /** Keyed prints of values that only may be secrets. They are masked from now on, and no call is judged by them. */
  masked?: number[];
  leaks?: Leak[];
  files?: FileFact[];
  marks?: Mark[];
  tools?: ToolFacts;
  config?: ConfigFacts;
  /** Tools of a configured server that an earlier session knew otherwise. */
  changed_tools?: ChangedTool[];
}

/** The first version of the log kept only a sentence for each unknown, and began it this way for a limit. */
const FIRST_LIMIT_WORDS = 'the call has ';

/** Facts as any version stored them, in today's form. */
export function currentFacts({
  unreadable,
  ...facts
}: Omit<Facts, 'unreadable'> & { unreadable?: (Unknown | string)[] }): Facts {
  const typed = (each: Unknown | string): Unknown =>
    typeof each === 'string'
      ? { reason: each.startsWith(FIRST_LIMIT_WORDS) ? 'past_limit' : 'malformed', detail: each }
      : each;
  return unreadable ? { ...facts, unreadable: unreadable.map(typed) } : facts;
}

/** An event as the engine sees it after extraction, and as the log gives it back: masked, with its facts. */
export interface Subject {
  id: string;
  actor: string | null;
  zone: TrustZone;
  body: ObservedBody;
  facts: Facts;
}
