// What the hook command does when no monitor answers: it runs the pipeline itself, for one event.
import { readFileSync } from 'node:fs';
import { configSchema, modeSchema } from '../src-shared/config.ts';
import { messageOf } from '../src-shared/errors.ts';
import { Fingerprinter } from './engine/secrets/fingerprints.ts';
import { answerOf, readHookCall, submitHookCall } from './observers/hooks/hook-call.ts';
import { followLinks } from './pipeline/follow-links.ts';
import { Pipeline, type PipelineOptions } from './pipeline/pipeline.ts';
import { configFileOf, ownFilesRule } from './settings/config-file.ts';
import { fingerprintKeyOf, prepareDataDir } from './settings/data-dir.ts';
import { LiveSettings } from './settings/live-settings.ts';
import { loadRulebook } from './settings/rule-files.ts';
import { type Database, openForWriting, openInMemory } from './store/database.ts';
import { borrowLock } from './store/lock.ts';
import { storeOf } from './store/store.ts';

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

function settingsOf({ dataDir, onProblem }: LoneOptions): ReturnType<PipelineOptions['settings']> {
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

function openLog({ dataDir, onProblem }: LoneOptions, parts: DisposableStack): { db: Database; key: string } {
  try {
    prepareDataDir(dataDir);
    parts.defer(borrowLock(dataDir));
    return { key: fingerprintKeyOf(dataDir), db: openForWriting(dataDir) };
  } catch (error) {
    onProblem(`this event is judged but not recorded: ${messageOf(error)}`);
    return { key: crypto.randomUUID(), db: openInMemory() };
  }
}

export function answerAlone(agent: string, input: Uint8Array, options: LoneOptions): string {
  const call = readHookCall(agent, input);
  if (call.observations.length === 0) return answerOf(call, undefined);
  // Before the lock, which other hooks are waiting for.
  const settings = settingsOf(options);

  using parts = new DisposableStack();
  const { db, key } = openLog(options, parts);
  parts.defer(() => void db.close());
  const store = storeOf(db, () => {});
  const { home, onProblem } = options;
  const fingerprinter = new Fingerprinter(key);
  const pipeline = new Pipeline({
    store,
    settings: () => settings,
    fingerprinter,
    home,
    followLinks,
    onChange: () => {},
    onProblem,
  });

  const { id } = call.source.session;
  const recordedGap = store.queries.session(store.aliases.get(id) ?? id)?.coverage.gaps.hook;
  if (recordedGap !== JUDGED_ALONE) pipeline.reportGap(call.source, JUDGED_ALONE);
  const notice = submitHookCall(call, pipeline);
  store.batch.commit();
  pipeline.close();
  return answerOf(call, notice);
}
