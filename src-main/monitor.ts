import { bareUpstream, type Config, mapUpstreams } from '../src-shared/config.ts';
import type { Change, MonitorApi, Status } from '../src-shared/monitor-api.ts';
import { AGENTS } from './agents/index.ts';
import { INVENTORIES } from './agents/inventories.ts';
import { startControlServer } from './control/control-server.ts';
import { apiOf, type Handlers } from './control/handlers.ts';
import { Problems } from './control/problems.ts';
import { readingHandlers } from './control/reading-handlers.ts';
import { Fingerprinter } from './engine/secrets/fingerprints.ts';
import { submitHookCall } from './observers/hooks/hook-call.ts';
import { type HookJudge, hookRoute } from './observers/hooks/route.ts';
import { InventoryWatcher } from './observers/inventory/watcher.ts';
import { importSpool } from './observers/hooks/spool.ts';
import { startProxy } from './observers/proxy/server.ts';
import { scanTranscripts } from './observers/transcripts/scan.ts';
import { watchTranscripts } from './observers/transcripts/watcher.ts';
import { followLinks } from './pipeline/follow-links.ts';
import { Pipeline } from './pipeline/pipeline.ts';
import { loadConfig } from './settings/config-file.ts';
import { fingerprintKeyOf, hookTokenOf, prepareDataDir } from './settings/data-dir.ts';
import { LiveSettings, type Overrides, withOverrides } from './settings/live-settings.ts';
import { openForReading, openForWriting } from './store/database.ts';
import { takeLock } from './store/lock.ts';
import { type Store, storeOf } from './store/store.ts';

const HISTORY_IMPORTED = 'history_imported';

export interface MonitorOptions extends Overrides {
  dataDir: string;
  home: string;
  env: NodeJS.ProcessEnv;
  onProblem?(line: string): void;
}

export interface Monitor {
  api: MonitorApi;
  port: number;
  close: () => Promise<void>;
}

/** What the holder of the data folder's lock has, whether or not it observes anything. */
interface Core {
  settings: LiveSettings;
  onChange: (change: Change) => void;
  store: Store;
  pipeline: Pipeline;
  problems: Problems;
  progress: Pick<Status, 'importing'>;
  api: MonitorApi;
}

const statusOf = (
  { mode, paranoia, port, upstreams }: Config,
  dataDir: string,
  running: boolean,
  problems: string[],
): Status => ({
  running,
  mode,
  paranoia,
  port,
  upstreams: mapUpstreams(upstreams, bareUpstream),
  data_dir: dataDir,
  demo: false,
  importing: null,
  problems,
});

function openCore(options: MonitorOptions, parts: AsyncDisposableStack): Core {
  const { dataDir, home } = options;
  const settings = new LiveSettings(dataDir, options);
  if (settings.fault) options.onProblem?.(settings.fault);
  prepareDataDir(dataDir);
  parts.defer(takeLock(dataDir));
  const db = parts.adopt(openForWriting(dataDir), (opened) => void opened.close());

  const listeners = new Set<(change: Change) => void>();
  const onChange = (change: Change): void => {
    // A listener's fault must not reach the verdict that is being made.
    for (const listener of listeners) queueMicrotask(() => listener(change));
  };
  const problems = new Problems((added) => {
    if (added) options.onProblem?.(added);
    onChange({ type: 'status' });
  });
  const store = storeOf(db, (session_ids) => onChange({ type: 'sessions', session_ids }));
  parts.defer(() => store.batch.commit());
  const inventory = new InventoryWatcher({
    inventories: INVENTORIES,
    home,
    env: options.env,
    ownPort: () => settings.config.port,
    submit: (source, observation) => void pipeline.submit(source, observation),
    onProblem: (line) => problems.report(line),
  });
  parts.defer(() => inventory.close());
  const pipeline: Pipeline = new Pipeline({
    store,
    settings: () => ({ ...settings.config, rulebook: settings.rulebook }),
    fingerprinter: new Fingerprinter(fingerprintKeyOf(dataDir)),
    home,
    followLinks,
    onLive: (session) => inventory.note(session),
    onChange,
    onProblem: (line) => problems.report(line),
  });

  const progress: Core['progress'] = { importing: null };
  const handlers: Partial<Handlers> = {
    ...readingHandlers(db),
    status: () => ({
      ...statusOf(settings.config, dataDir, true, [...(settings.fault ? [settings.fault] : []), ...problems.lines]),
      ...progress,
    }),
    async scan({ paths }) {
      const before = store.queries.eventCount();
      const report = await scanTranscripts(paths, { agents: AGENTS, intake: pipeline });
      return { ...report, new_events: store.queries.eventCount() - before };
    },
  };
  const subscribe: MonitorApi['subscribe'] = (listener) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  const answering = apiOf(handlers, subscribe, 'is not offered by this monitor');
  const api: MonitorApi = {
    call(method, params) {
      store.batch.commit();
      return answering.call(method, params);
    },
    subscribe,
  };
  return { settings, onChange, store, pipeline, problems, progress, api };
}

/** Joins the parts and starts observing. Rejects with a `UserError`, leaving nothing open, if it cannot. */
export async function startMonitor(options: MonitorOptions): Promise<Monitor> {
  await using parts = new AsyncDisposableStack();
  const { settings, onChange, store, pipeline, problems, progress, api } = openCore(options, parts);
  const closing = (part: { close(): Promise<void> }): Promise<void> => part.close();
  const observing = { agents: AGENTS, intake: pipeline, onProblem: (line: string) => problems.report(line) };

  const onReloaded = (): void => {
    if (settings.fault) options.onProblem?.(settings.fault);
    onChange({ type: 'status' });
  };
  parts.adopt(await settings.watch(onReloaded), closing);
  const catchUp = (): void => importSpool(options.dataDir, pipeline, () => store.batch.commit());
  catchUp();
  const judgeHook: HookJudge = (call) => {
    catchUp();
    return submitHookCall(call, pipeline);
  };
  parts.adopt(await startControlServer(options.dataDir, api, judgeHook), closing);
  const onImport = (importing: Status['importing']): void => {
    progress.importing = importing;
    if (!importing) store.milestones.set(HISTORY_IMPORTED, new Date().toISOString());
    onChange({ type: 'status' });
  };
  const history = store.milestones.get(HISTORY_IMPORTED) ? {} : { onImport };
  const { home, env } = options;
  parts.adopt(watchTranscripts({ ...observing, ...history, home, env, cursors: store.cursors }), closing);
  // The proxy comes last, so that its /healthz speaks for the whole monitor.
  const proxy = await startProxy({
    ...observing,
    port: settings.config.port,
    serveHook: hookRoute(judgeHook, hookTokenOf(options.dataDir)),
    upstreams: () => settings.config.upstreams,
    network: { ...settings.config, env },
  });
  parts.adopt(proxy, closing);
  settings.pinPort(proxy.port);

  const running = parts.move();
  return { api, port: proxy.port, close: () => running.disposeAsync() };
}

/** What can be done with the monitor down: the log is read as it is, and `scan` takes the lock while it runs. */
export function offlineApi(options: MonitorOptions): MonitorApi {
  const subscribe = (): (() => void) => () => {};
  return {
    async call(method, params) {
      await using parts = new AsyncDisposableStack();
      if (method === 'scan') return await openCore(options, parts).api.call(method, params);
      const db = parts.adopt(openForReading(options.dataDir), (opened) => void opened.close());
      const status = (): Status =>
        statusOf(withOverrides(loadConfig(options.dataDir), options), options.dataDir, false, []);
      const api = apiOf({ ...readingHandlers(db), status }, subscribe, 'needs the monitor to be running');
      return await api.call(method, params);
    },
    subscribe,
  };
}
