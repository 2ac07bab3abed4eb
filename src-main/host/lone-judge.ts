// How a hook, the MCP proxy or Guard judges when no monitor answers. It borrows the data folder's lock and runs the
// pipeline on the real log. If it cannot have the lock, as when the monitor is frozen, it judges on a copy of the
// session in memory, and leaves the result in the spool for the monitor to import.
import { readFileSync } from 'node:fs';
import { MODES, type Mode, modeSchema } from '../../src-shared/config.ts';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import { bodyOf } from '../../src-shared/events.ts';
import type { Intake, Observation, Source, Verdict } from '../../src-shared/observations.ts';
import type { StepAnswer } from '../../src-shared/steps.ts';
import { appendToSpool, importSpool, nameOfGate, recallSpool, type SpoolEntry } from '../observers/hooks/spool.ts';
import { answerOfVerdict } from '../observers/steps/answer.ts';
import { readStep } from '../observers/steps/read-step.ts';
import { withoutWaiting } from '../observers/verdicts.ts';
import type { PipelineSettings } from '../pipeline/context.ts';
import type { LiveSession } from '../pipeline/live-session.ts';
import { configFileOf } from '../settings/config-file.ts';
import { fingerprintKeyOf, prepareDataDir } from '../settings/data-dir.ts';
import { loadSettings } from '../settings/load-settings.ts';
import { type Database, openForWriting, openInMemory } from '../store/database.ts';
import { borrowLock } from '../store/lock.ts';
import { copyOfSession } from '../store/session-copy.ts';
import type { Store } from '../store/store.ts';
import { exportGraphAtOnce } from '../suite/graph-export.ts';
import { diskReaders, type OpenPipeline, openPipeline } from './wiring.ts';

const SETTINGS_KEPT_MS = 5000;

const judgedAlone = ({ observer }: Source): string =>
  `The monitor was not running, so ${nameOfGate(observer)} judged by itself and nobody was alerted.`;

type Submit<Judged> = (intake: Intake) => Judged;

export interface LoneOptions {
  dataDir: string;
  home: string;
  onProblem: (line: string) => void;
}

/**
 * The mode that config.yaml names, even if the file does not parse. NULs are skipped, because a file in UTF-16 is full
 * of them.
 */
function modeLineOf(dataDir: string): Mode {
  try {
    const text = readFileSync(configFileOf(dataDir), 'utf8').replaceAll('\0', '');
    return modeSchema.parse(/^\W*?(?<!#.*)mode\W+(\w+)/im.exec(text)?.[1]);
  } catch {
    return 'observe';
  }
}

function settingsOf({ dataDir, onProblem }: LoneOptions): PipelineSettings {
  const { config, rulebook, isConfigRefused, faults, refusals } = loadSettings(dataDir, { orDefaults: true });
  for (const line of [...faults, ...refusals]) onProblem(line);
  if (!isConfigRefused) return { ...config, rulebook };
  // A typo elsewhere in the file must not keep the guard off, so the stricter mode holds.
  const named = modeLineOf(dataDir);
  if (MODES.indexOf(named) <= MODES.indexOf(config.mode)) return { ...config, rulebook };
  onProblem(`judging in ${named} mode, which the refused config.yaml names`);
  return { ...config, mode: named, rulebook };
}

/** What a long-lived caller keeps between steps, so that its session is not read from the log for each. */
interface Kept {
  session?: LiveSession;
}

function judgeOn(
  db: Database,
  fingerprintKey: string,
  settings: PipelineSettings,
  { dataDir, home, onProblem }: LoneOptions,
  parts: DisposableStack,
): OpenPipeline {
  parts.defer(() => void db.close());
  const surroundings = {
    ...diskReaders(dataDir, onProblem),
    settings: () => settings,
    fingerprintKey,
    home,
    onProblem,
  };
  return parts.adopt(openPipeline(db, surroundings), ({ close }) => close());
}

/** Throws if the log cannot be had: another process holds the lock, or the data folder is unusable. */
function judgeIntoLog<Judged>(
  source: Source,
  submit: Submit<Judged>,
  settings: PipelineSettings,
  options: LoneOptions,
  kept: Kept,
): Judged {
  const { dataDir } = options;
  using parts = new DisposableStack();
  prepareDataDir(dataDir);
  parts.defer(borrowLock(dataDir));
  const { store, pipeline } = judgeOn(openForWriting(dataDir), fingerprintKeyOf(dataDir), settings, options, parts);
  const { sessions } = pipeline.context;
  sessions.offer(kept.session);
  importSpool(dataDir, pipeline, () => store.batch.commit());
  const loggedId = store.aliases.get(source.session.id) ?? source.session.id;
  const recordedGap = store.queries.session(loggedId)?.coverage.gaps[source.observer];
  if (recordedGap !== judgedAlone(source)) pipeline.reportGap(source, judgedAlone(source));
  const judged = submit(pipeline);
  store.batch.commit();
  kept.session = sessions.byId(loggedId);
  try {
    if (store.queries.hasJustEnded(loggedId)) exportGraphAtOnce(dataDir, loggedId, store.queries);
  } catch (error) {
    options.onProblem(`the session's graph could not be exported: ${messageOf(error)}`);
  }
  return judged;
}

/** The observation as the log would have kept it, masked and with its verdict. Nothing else may be spooled. */
function asLogged(
  { queries, log }: Store,
  observation: Observation,
  { eventId, action }: Verdict,
): SpoolEntry['observations'] {
  const event = eventId === null ? undefined : queries.event(eventId);
  if (!event) return [];
  const body = bodyOf(event);
  if (body.kind === 'finding' || body.kind === 'intervention') return [];
  const followers = queries
    .events(event.session_id)
    .filter(({ parent_event_id }) => parent_event_id === eventId)
    .map(bodyOf);
  const findings = followers.filter((each) => each.kind === 'finding');
  const allowedBy = followers.flatMap((each) =>
    each.kind === 'intervention' && each.type === 'allowance_used' ? each.allowance_id : [],
  );
  const known = log.withKey(event.session_id, observation.key).find(({ event_id }) => event_id === eventId);
  const judged = { action, findings, allowedBy, inputPrint: known?.input_print ?? undefined };
  return [{ ...observation, body, timestamp: event.timestamp, judged }];
}

function judgeIntoSpool<Judged>(
  { session, observer }: Source,
  submit: Submit<Judged>,
  settings: PipelineSettings,
  options: LoneOptions,
): Judged {
  const { dataDir, onProblem } = options;
  using parts = new DisposableStack();
  let judge: OpenPipeline;
  try {
    judge = judgeOn(copyOfSession(dataDir, session.id), fingerprintKeyOf(dataDir), settings, options, parts);
    recallSpool(dataDir, session.id, judge.pipeline);
  } catch (error) {
    onProblem(`judging without the session's history: ${messageOf(error)}`);
    judge = judgeOn(openInMemory(), crypto.randomUUID(), settings, options, parts);
  }

  const { store, pipeline } = judge;
  const masked: SpoolEntry['observations'] = [];
  const judged = submit({
    reportGap: (source, reason) => pipeline.reportGap(source, reason),
    submit(source, observation) {
      const verdict = pipeline.submit(source, observation);
      masked.push(...asLogged(store, observation, verdict));
      return verdict;
    },
  });
  try {
    appendToSpool(dataDir, { session, observer, observations: masked });
  } catch (error) {
    onProblem(`this event was judged but not recorded: ${messageOf(error)}`);
  }
  return judged;
}

/** Runs the pipeline itself. It holds the lock for one event at a time, so that a monitor can start between any two. */
export class LoneJudge {
  readonly #options: LoneOptions;
  readonly #kept: Kept = {};
  #settings: { value: PipelineSettings; readAt: number } | undefined;

  constructor(options: LoneOptions) {
    this.#options = options;
  }

  judge<Judged>(source: Source, submit: Submit<Judged>): Judged {
    // The settings are read before the lock is taken, because other hooks may be waiting for it.
    if (!this.#settings || Date.now() - this.#settings.readAt > SETTINGS_KEPT_MS) {
      this.#settings = { value: settingsOf(this.#options), readAt: Date.now() };
    }
    try {
      return judgeIntoLog(source, submit, this.#settings.value, this.#options, this.#kept);
    } catch {
      return judgeIntoSpool(source, submit, this.#settings.value, this.#options);
    }
  }

  /** A bad report is returned and not thrown: the caller may be in another bundle, with another `UserError`. */
  answer(report: unknown, delivery?: string): StepAnswer | { invalid: string } {
    try {
      const { source, observation } = readStep(report, delivery);
      return answerOfVerdict(withoutWaiting(this.judge(source, (intake) => intake.submit(source, observation))));
    } catch (error) {
      if (error instanceof UserError) return { invalid: error.message };
      throw error;
    }
  }
}
