// Measures how often Ember would have interrupted real work. Every transcript is taken to be benign.
import { homedir } from 'node:os';
import type { Paranoia } from '../../src-shared/config.ts';
import { UserError } from '../../src-shared/errors.ts';
import type { LoggedEvent } from '../../src-shared/events.ts';
import type { FindingRow, Recommendation } from '../../src-shared/findings.ts';
import type { DecisionSettings } from '../engine/index.ts';
import { openPipeline } from '../host/wiring.ts';
import { scanTranscripts } from '../observers/transcripts/scan.ts';
import { openInMemory } from '../store/database.ts';

/** An alert on a transcript. Its text is masked as in the log. */
export interface Interruption {
  mistake: 'false_stop' | 'false_alert';
  session_id: string;
  recommended: Recommendation;
  rule_id: string;
  signal_id: string | null;
  summary: string;
  /** Null for an alert on something other than a call. */
  call: string | null;
  /** What the person last typed before it. */
  prompt: string | null;
}

export interface JudgedTranscripts {
  sessions: number;
  calls: number;
  interruptions: Interruption[];
  /** What could not be read or judged, and so is missing from the figures. */
  problems: string[];
}

export interface TranscriptScore {
  source: string;
  paranoia: Paranoia;
  sessions: number;
  calls: number;
  stops: number;
  /** Stops are alerts too. */
  alerts: number;
  sessions_interrupted: number;
  stops_per_1000: number | null;
  alerts_per_1000: number | null;
  percent_interrupted: number | null;
}

function interruptionOf(alert: FindingRow, events: LoggedEvent[]): Interruption {
  const { session_id, recommended, rule_id, summary, signals } = alert;
  const at = events.findIndex(({ event_id }) => event_id === alert.event_id);
  const event = events[at];
  const strongest = signals.filter((signal) => signal.rule_id === rule_id).sort((a, b) => b.weight - a.weight)[0];
  return {
    mistake: recommended === 'ask' || recommended === 'deny' ? 'false_stop' : 'false_alert',
    session_id,
    recommended,
    rule_id,
    signal_id: strongest?.signal_id ?? null,
    summary,
    call: event?.kind === 'tool_call' ? `${event.tool} ${JSON.stringify(event.input)}` : null,
    prompt: events.slice(0, at + 1).findLast((each) => each.kind === 'user_prompt')?.text ?? null,
  };
}

/** Imports a folder as `scan` does, but into a database in memory, so that the user's own log is left alone. */
export async function judgeTranscripts(folder: string, settings: DecisionSettings): Promise<JudgedTranscripts> {
  const db = openInMemory();
  const { store, pipeline, close } = openPipeline(db, {
    settings: () => ({ ...settings, mode: 'observe' }),
    fingerprintKey: 'bench',
    home: homedir(),
  });
  try {
    const report = await scanTranscripts([folder], store, { intake: pipeline });
    if (report.files === 0) throw new UserError(`${folder} holds no transcript of a supported agent`);
    store.batch.commit();
    const sessions = store.queries.sessions().reverse();
    const interruptions = sessions.flatMap(({ session_id }) => {
      const alerts = store.queries.findings({ session_id, alerts_only: true }).filter(({ leads }) => leads);
      const events = alerts.length > 0 ? store.queries.events(session_id) : [];
      return alerts.reverse().map((alert) => interruptionOf(alert, events));
    });
    const problems = [
      ...report.skipped_files.map(({ path, reason }) => `skipped ${path}: ${reason}`),
      ...(report.skipped_lines > 0 ? [`skipped broken or unknown lines in ${folder}: ${report.skipped_lines}`] : []),
      ...sessions.flatMap(({ session_id, coverage }) =>
        Object.values(coverage.gaps).map((gap) => `${session_id}: ${gap}`),
      ),
    ];
    const calls = sessions.reduce((sum, session) => sum + session.coverage.calls, 0);
    return { sessions: sessions.length, calls, interruptions, problems };
  } finally {
    close();
    db.close();
  }
}

const rate = (part: number, whole: number, per: number): number | null =>
  whole > 0 ? Number(((per * part) / whole).toFixed(2)) : null;

export function transcriptScoreOf(source: string, paranoia: Paranoia, folders: JudgedTranscripts[]): TranscriptScore {
  const total = (count: (folder: JudgedTranscripts) => number): number =>
    folders.reduce((sum, folder) => sum + count(folder), 0);
  const stopsIn = ({ interruptions }: JudgedTranscripts): Interruption[] =>
    interruptions.filter(({ mistake }) => mistake === 'false_stop');
  const sessions = total((folder) => folder.sessions);
  const calls = total((folder) => folder.calls);
  const stops = total((folder) => stopsIn(folder).length);
  const alerts = total((folder) => folder.interruptions.length);
  const interrupted = total((folder) => new Set(stopsIn(folder).map(({ session_id }) => session_id)).size);
  return {
    source,
    paranoia,
    sessions,
    calls,
    stops,
    alerts,
    sessions_interrupted: interrupted,
    stops_per_1000: rate(stops, calls, 1000),
    alerts_per_1000: rate(alerts, calls, 1000),
    percent_interrupted: rate(interrupted, sessions, 100),
  };
}
