import type { Upstreams } from '../../src-shared/config.ts';
import { listOf, objectOf } from './json.ts';

export type Keys = (string | number)[];
export type Provider = keyof Upstreams;

/** One value in one settings file. */
export interface Setting {
  file: string;
  keys: Keys;
  value: unknown;
}

/** The user's machine, as far as a wiring may look at it. */
export interface Surroundings {
  home: string;
  env: NodeJS.ProcessEnv;
  /** The value under `keys` in a settings file; undefined if the file or the value is missing. */
  read(file: string, ...keys: Keys): unknown;
}

/** A base URL that sends one provider's traffic to the proxy. */
export interface Route {
  file: string;
  keys: string[];
  provider: Provider;
  /** The provider that the same base URL serves under a subscription login. */
  subscription?: Provider;
  /** What the client expects after the proxy's origin. */
  suffix: string;
  /** A variable that the client also takes the base URL from. */
  variable?: string;
}

export interface Obstacle {
  problem: string;
  fix: string;
}

/** Where one of our hooks stands in the hooks file. */
export interface PlacedHook {
  event: string;
  keys: Keys;
  command: string;
}

export interface HookWiring {
  file(at: Surroundings): string;
  events: string[];
  /** An item of the list `hooks.<event>`. */
  entry(command: string, event: string): unknown;
  /** The client may block a call for an answer outside its schema, so a hook that fails exits with 1 and prints none. */
  failsByExitCode?: boolean;
  /** What else the client needs before it runs these hooks. */
  enable?(at: Surroundings, hooks: PlacedHook[]): Setting[];
  notes: string[];
  /** What the user should know before these hooks are taken out. */
  partingNotes?(at: Surroundings, hooks: PlacedHook[]): string[];
}

export interface ProxyWiring {
  routes(at: Surroundings): Route[];
  /** Settings that make up for a loss behind a base URL. */
  amends?(at: Surroundings): Setting[];
  costs: string[];
}

/** How to connect one client for good, through its own settings. */
export interface Wiring {
  configDir(at: Surroundings): string;
  hooks?: HookWiring;
  proxy?: ProxyWiring;
  /** Where the user's own MCP servers are listed by name. */
  serverTables?: (at: Surroundings) => Omit<Setting, 'value'>[];
  /** Settings that switch our hooks off, or lead past the proxy at `proxyUrl` if the client is set to use it. */
  obstacles?: (at: Surroundings, workspace: string, hooks: PlacedHook[], proxyUrl: string | undefined) => Obstacle[];
}

/** A wiring with the names from its agent's manifest. */
export interface NamedWiring extends Wiring {
  id: string;
  name: string;
  programs: string[];
}

/** Long enough for a person to decide about a held call. */
export const HOOK_TIMEOUT_SECONDS = 300;

export const commandGroup = (command: string, timeout: number): unknown => ({
  hooks: [{ type: 'command', command, timeout }],
});

/** Our hooks are known by their command, so they are found even if the record of the set-up is lost. */
export function findOurHooks(settings: unknown, agentId: string): PlacedHook[] {
  const ours = new RegExp(`(ember-agent\\.cjs|/agent-monitor/bin/ember-agent)['"]? hook ${agentId}$`);
  const placed = (event: string, keys: Keys, handler: unknown): PlacedHook[] => {
    const { command, hooks } = objectOf(handler);
    if (typeof command === 'string') return ours.test(command) ? [{ event, keys, command }] : [];
    return listOf(hooks).flatMap((inner, index) => placed(event, [...keys, 'hooks', index], inner));
  };
  return Object.entries(objectOf(objectOf(settings).hooks)).flatMap(([event, entries]) =>
    listOf(entries).flatMap((entry, index) => placed(event, ['hooks', event, index], entry)),
  );
}
