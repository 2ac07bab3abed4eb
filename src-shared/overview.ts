import * as z from 'zod';
import type { FindingRow } from './findings.ts';
import type { SessionRow } from './sessions.ts';

const none = z.strictObject({});

export const OVERVIEW_PARAMS = {
  visit: none,
  /** Says that the window is on screen now. */
  noteVisit: none,
  finishFirstRun: none,
  away: z.strictObject({ since: z.iso.datetime() }),
  unseenAlerts: none,
  agents: none,
  /** Writes nothing. */
  planConnection: z.strictObject({ agent: z.string().min(1), connect: z.boolean() }),
  applyConnection: z.strictObject({ plan_id: z.string().min(1) }),
};

/** `killed` also covers a crash; `off` lasts until the computer started again. */
export type DowntimeCause = 'quit' | 'killed' | 'frozen' | 'asleep' | 'off' | 'not_started';

export interface Downtime {
  from: string;
  to: string;
  cause: DowntimeCause;
}

/** No agent runs on a computer that is asleep or off, so nothing was missed. */
export const isUnwatched = ({ cause }: Downtime): boolean => cause !== 'asleep' && cause !== 'off';

/** The newest few of `total`. */
export interface Newest<Row> {
  rows: Row[];
  total: number;
}

export interface RecordedGap extends Pick<SessionRow, 'session_id' | 'agent' | 'cwd'> {
  reason: string;
  timestamp: string;
}

export interface AwaySummary {
  sessions: Newest<SessionRow>;
  stopped: Newest<FindingRow>;
  /** Calls that ran, and that Ember would have stopped or held had it been allowed to. */
  would_stop: Newest<FindingRow>;
  /** Paused at any time, or terminated in this one. */
  halted: Newest<SessionRow>;
  /** Newest first. */
  downtime: Downtime[];
  gaps: Newest<RecordedGap>;
}

/** Why a connected agent is not protected, or cannot work. */
export interface ConnectionFault {
  agent: string;
  name: string;
  problem: string;
  fix: string;
}

export interface AgentConnection {
  agent: string;
  name: string;
  /** Empty when it is not connected. */
  routes: ('hooks' | 'proxy')[];
  has_hooks: boolean;
  /** Why its settings could not be read. */
  error?: string;
  /** A route in `routes` is set up. It works only while this is empty. */
  faults: ConnectionFault[];
}

/** A change to an agent's settings, with secrets masked. */
export interface ShownPlan {
  plan_id: string;
  changes: { file: string; diff: string }[];
  notes: string[];
}

export interface OverviewResults {
  visit: { last_visit: string | null; first_run_finished: boolean };
  noteVisit: null;
  finishFirstRun: null;
  away: AwaySummary;
  /** Open alerts that are not from imported history. */
  unseenAlerts: number;
  /** Those that are installed. */
  agents: AgentConnection[];
  planConnection: ShownPlan;
  applyConnection: null;
}
