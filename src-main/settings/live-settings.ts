import { EventEmitter, once } from 'node:events';
import { watch } from 'chokidar';
import { type Config, type Mode, mapUpstreams, type Paranoia } from '../../src-shared/config.ts';
import { messageOf } from '../../src-shared/errors.ts';
import type { OwnLists } from '../../src-shared/preferences.ts';
import type { Rulebook, RuleFile } from '../engine/rules/rulebook.ts';
import type { ConfigEdit } from './config-edit.ts';
import { configFileOf, loadConfig, loadOwnLists, loadUserRulebook, ownFilesRule, updateConfig } from './config-file.ts';
import type { Safeguards } from './loosened.ts';
import { loadRulebook, userRulesDirOf } from './rule-files.ts';

/** Editors save in several steps. */
const SETTLE_MS = 150;
/** Polling a few files costs less than being woken by every write to the database beside them. */
const POLL_MS = 500;

/** Flags of the command line. `upstream` replaces every provider's. */
export interface Overrides {
  port?: number;
  mode?: Mode;
  paranoia?: Paranoia;
  upstream?: string;
}

export function withOverrides(saved: Config, { port, mode, paranoia, upstream }: Overrides): Config {
  return {
    ...saved,
    port: port ?? saved.port,
    mode: mode ?? saved.mode,
    paranoia: paranoia ?? saved.paranoia,
    upstreams: mapUpstreams(saved.upstreams, (url) => upstream ?? url),
  };
}

interface SettingsEvents {
  /** Only a monitor that stays running watches its settings. */
  watching: [];
  reloaded: [before: Safeguards];
}

/** The configuration and rules in force. A file that breaks is reported, and the last good set stays. */
export class LiveSettings extends EventEmitter<SettingsEvents> {
  config: Config;
  rulebook: Rulebook;
  /** Why the files on disk are not the ones in force. */
  fault: string | undefined;
  readonly #dataDir: string;
  readonly #overrides: Overrides;
  #saved: Config & RuleFile;
  #lists: OwnLists;

  /** Throws if `config.yaml` is broken: guessing at the mode or the upstream would be worse than not starting. */
  constructor(dataDir: string, { port, mode, paranoia, upstream }: Overrides) {
    super();
    this.#dataDir = dataDir;
    this.#overrides = { port, mode, paranoia, upstream };
    this.#saved = loadConfig(dataDir);
    this.#lists = loadOwnLists(dataDir);
    this.config = withOverrides(this.#saved, this.#overrides);
    try {
      this.rulebook = loadUserRulebook(dataDir, this.#saved);
    } catch (error) {
      this.fault = `${messageOf(error)} (the rules folder is ignored until this is mended)`;
      this.rulebook = loadRulebook({ added: [ownFilesRule(dataDir), this.#saved] });
    }
  }

  get file(): string {
    return configFileOf(this.#dataDir);
  }

  get upstreamFlag(): string | undefined {
    return this.#overrides.upstream;
  }

  /** As they are saved, whatever the flags are. */
  get safeguards(): Safeguards {
    const { upstreams, retention_days, retention_mb } = this.#saved;
    return { upstreams, retention_days, retention_mb, lists: this.#lists };
  }

  /** The port cannot change while the proxy listens on it. */
  pinPort(port: number): void {
    this.#overrides.port = port;
    this.config = { ...this.config, port };
  }

  /** Writes to `config.yaml`, keeping its comments, and puts the change in force. Only `--upstream` outlasts it. */
  save(change: ConfigEdit): void {
    updateConfig(this.#dataDir, change);
    for (const name of ['mode', 'paranoia'] as const) if (change[name]) this.#overrides[name] = undefined;
    this.#saved = loadConfig(this.#dataDir);
    this.#lists = loadOwnLists(this.#dataDir);
    if (change.lists) this.rulebook = loadUserRulebook(this.#dataDir, this.#saved);
    this.config = withOverrides(this.#saved, this.#overrides);
  }

  reload(): void {
    try {
      const saved = loadConfig(this.#dataDir);
      this.rulebook = loadUserRulebook(this.#dataDir, saved);
      // A change to the file is newer than the flag.
      for (const name of ['mode', 'paranoia'] as const) {
        if (saved[name] !== this.#saved[name]) this.#overrides[name] = undefined;
      }
      this.#lists = loadOwnLists(this.#dataDir);
      this.#saved = saved;
      this.config = withOverrides(saved, this.#overrides);
      this.fault = undefined;
    } catch (error) {
      this.fault = `${messageOf(error)} (the last good settings stay in force)`;
    }
  }

  async watch(onReloaded: (before: Config) => void): Promise<{ close(): Promise<void> }> {
    const [configFile, rulesDir] = [configFileOf(this.#dataDir), userRulesDirOf(this.#dataDir)];
    const isWatched = (file: string): boolean =>
      file === this.#dataDir || file === configFile || file.startsWith(rulesDir);
    let settling: NodeJS.Timeout | undefined;
    const watcher = watch(this.#dataDir, {
      usePolling: true,
      interval: POLL_MS,
      ignoreInitial: true,
      ignored: (file) => !isWatched(file),
    })
      .on('all', () => {
        clearTimeout(settling);
        settling = setTimeout(() => {
          const [before, safeguards] = [this.config, this.safeguards];
          this.reload();
          this.emit('reloaded', safeguards);
          onReloaded(before);
        }, SETTLE_MS);
      })
      .on('error', (error) => {
        this.fault = `changes to the settings will not be noticed: ${messageOf(error)}`;
        onReloaded(this.config);
      });
    await once(watcher, 'ready').catch(() => {});
    this.emit('watching');
    return {
      close() {
        clearTimeout(settling);
        return watcher.close();
      },
    };
  }
}
