// What the hook command does when no monitor answers: it runs the pipeline itself, for one event.
import { readFileSync } from 'node:fs';
import { configSchema, modeSchema } from '../src-shared/config.ts';
import { messageOf } from '../src-shared/errors.ts';
import type { EventBody, LoggedEvent } from '../src-shared/events.ts';
import type { Observation, Verdict } from '../src-shared/observations.ts';
import { Fingerprinter } from './engine/secrets/fingerprints.ts';
import { answerOf, type HookCall, noticeOf, readHookCall, submitAll } from './observers/hooks/hook-call.ts';
import { appendToSpool, importSpool, recallSpool, type SpoolEntry } from './observers/hooks/spool.ts';
import { followLinks } from './pipeline/follow-links.ts';
import type { PipelineSettings } from './pipeline/context.ts';
import { Pipeline } from './pipeline/pipeline.ts';
import { configFileOf, ownFilesRule } from './settings/config-file.ts';
import { fingerprintKeyOf, prepareDataDir } from './settings/data-dir.ts';
import { LiveSettings } from './settings/live-settings.ts';
import { loadRulebook } from './settings/rule-files.ts';
import { strandedWarning } from './setup/proxy-dependents.ts';
import { readWorkspaceSettings } from './settings/workspace-file.ts';
import { type Database, openForWriting, openInMemory } from './store/database.ts';
import { borrowLock } from './store/lock.ts';
import { copyOfSession } from './store/session-copy.ts';
import { type Store, storeOf } from './store/store.ts';

const JUDGED_ALONE = 'The monitor was not running, so the hook judged by itself and nobody was alerted.';

export interface LoneOptions {
  dataDir: string;
  home: string;
  onProblem: (line: string) => void;
}

/** A typo elsewhere in the file must not switch the guard off. */
function modeLineOf(dataDir: string): unknown {
  try {
    const named = /^\W*?(?<!#.*)mode\W+(\w+)/im.exec(readFileSync(configFileOf(dataDir), 'utf8'))?.[1];
    return modeSchema.safeParse(named?.toLowerCase()).data;
  } catch {
    return undefined;
  }
}

function settingsOf({ dataDir, onProblem }: LoneOptions): PipelineSettings {
  try {
    const { config, rulebook, fault } = new LiveSettings(dataDir, {});
    if (fault) onProblem(fault);
    return { ...config, rulebook };
  } catch (error) {
    const config = configSchema.parse({ mode: modeLineOf(dataDir) });
    onProblem(`${messageOf(error)} (judging with the built-in rules, in ${config.mode} mode)`);
    return { ...config, rulebook: loadRulebook({ added: [ownFilesRule(dataDir)] }) };
  }
}

interface Judge {
  store: Store;
  pipeline: Pipeline;
}

function judgeOn(
  db: Database,
  key: string,
  settings: PipelineSettings,
  { home, onProblem }: LoneOptions,
  parts: DisposableStack,
): Judge {
  parts.defer(() => void db.close());
  const store = storeOf(db, () => {});
  const fingerprinter = new Fingerprinter(key);
  const pipeline = new Pipeline({
    store,
    settings: () => settings,
    workspaceSettings: (workspace) => readWorkspaceSettings(workspace, onProblem),
    fingerprinter,
    home,
    followLinks,
    onChange: () => {},
    onProblem,
  });
  parts.defer(() => {
    store.batch.commit();
    pipeline.close();
  });
  return { store, pipeline };
}

/** Throws if the log cannot be had: another process holds the lock, or the data folder is unusable. */
function judgeIntoLog(call: HookCall, settings: PipelineSettings, options: LoneOptions): string | undefined {
  const { dataDir } = options;
  using parts = new DisposableStack();
  prepareDataDir(dataDir);
  parts.defer(borrowLock(dataDir));
  const { store, pipeline } = judgeOn(openForWriting(dataDir), fingerprintKeyOf(dataDir), settings, options, parts);
  importSpool(dataDir, pipeline, () => store.batch.commit());
  const { id } = call.source.session;
  const recordedGap = store.queries.session(store.aliases.get(id) ?? id)?.coverage.gaps.hook;
  if (recordedGap !== JUDGED_ALONE) pipeline.reportGap(call.source, JUDGED_ALONE);
  return noticeOf(submitAll(call, pipeline));
}

const HEADER = [
  'event_id',
  'session_id',
  'timestamp',
  'parent_event_id',
  'trust_zone',
  'content_hash',
  'actor',
  'observers',
  'latency_ms',
];

const bodyOf = (event: LoggedEvent): EventBody =>
  Object.fromEntries(Object.entries(event).filter(([field]) => !HEADER.includes(field))) as EventBody;

/** The observation as the log would have kept it, masked and with its verdict. Nothing else may be spooled. */
function asLogged(
  { queries }: Store,
  observation: Observation,
  { eventId, action }: Verdict,
): SpoolEntry['observations'] {
  const event = eventId === null ? undefined : queries.event(eventId);
  if (!event) return [];
  const body = bodyOf(event);
  if (body.kind === 'finding' || body.kind === 'intervention') return [];
  const findings = queries
    .events(event.session_id)
    .filter(({ parent_event_id }) => parent_event_id === eventId)
    .map(bodyOf)
    .filter((each) => each.kind === 'finding');
  return [{ ...observation, body, timestamp: event.timestamp, judged: { action, findings } }];
}

function judgeIntoSpool(call: HookCall, settings: PipelineSettings, options: LoneOptions): string | undefined {
  const { dataDir, onProblem } = options;
  const { session } = call.source;
  using parts = new DisposableStack();
  let judge: Judge;
  try {
    judge = judgeOn(copyOfSession(dataDir, session.id), fingerprintKeyOf(dataDir), settings, options, parts);
    recallSpool(dataDir, session.id, judge.pipeline);
  } catch (error) {
    onProblem(`judging without the session's history: ${messageOf(error)}`);
    judge = judgeOn(openInMemory(), crypto.randomUUID(), settings, options, parts);
  }

  const { store, pipeline } = judge;
  const masked: SpoolEntry['observations'] = [];
  const verdicts = submitAll(call, {
    reportGap: (source, reason) => pipeline.reportGap(source, reason),
    submit(source, observation) {
      const verdict = pipeline.submit(source, observation);
      masked.push(...asLogged(store, observation, verdict));
      return verdict;
    },
  });
  try {
    appendToSpool(dataDir, { session, observations: masked });
  } catch (error) {
    onProblem(`this event was judged but not recorded: ${messageOf(error)}`);
  }
  return noticeOf(verdicts);
}

export function answerAlone(agent: string, input: Uint8Array, options: LoneOptions): string {
  const call = readHookCall(agent, input);
  if (call.observations.length === 0) return answerOf(call, undefined);
  // Before the lock, which other hooks are waiting for.
  const settings = settingsOf(options);
  let notice: string | undefined;
  try {
    notice = judgeIntoLog(call, settings, options);
  } catch {
    notice = judgeIntoSpool(call, settings, options);
  }
  const isStart = call.observations.some(({ body }) => body.kind === 'session_start');
  const systemMessage = isStart && strandedWarning({ ...options, env: {} }, agent);
  return systemMessage ? JSON.stringify({ systemMessage }) : answerOf(call, notice);
}
