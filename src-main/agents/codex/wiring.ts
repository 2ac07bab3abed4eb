import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { stringOf } from '../json.ts';
import {
  commandGroup,
  decidingSetting,
  findOurHooks,
  HOOK_TIMEOUT_SECONDS,
  inWorkspace,
  managedFolder,
  onlyManagedHooks,
  type PlacedHook,
  statusDuring,
  type Surroundings,
  type Wiring,
} from '../wiring.ts';
import { AGENT_ID } from './identity.ts';

/** Codex allows no more for this event, and warns of a longer timeout at every start. */
const SESSION_END_SECONDS = 3;

/** Codex resolves the links in CODEX_HOME, and names each trusted hook by the resolved path. */
function configDir({ home, env }: Surroundings): string {
  if (!env.CODEX_HOME) return path.join(home, '.codex');
  return existsSync(env.CODEX_HOME) ? realpathSync(env.CODEX_HOME) : path.resolve(env.CODEX_HOME);
}

const configFile = (at: Surroundings): string => path.join(configDir(at), 'config.toml');
const hooksFile = (at: Surroundings): string => path.join(configDir(at), 'hooks.json');
const timeoutOf = (event: string): number => (event === 'SessionEnd' ? SESSION_END_SECONDS : HOOK_TIMEOUT_SECONDS);
const snakeCase = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase();

const MANAGED = { linux: '/etc/codex', darwin: '/etc/codex', win32: 'C:\\ProgramData\\OpenAI\\Codex' };
const requirementsFile = (at: Surroundings): string => path.join(managedFolder(at, MANAGED), 'requirements.toml');

function stateKeys(at: Surroundings, { event, keys: [, , group, , handler] }: PlacedHook): string[] {
  return ['hooks', 'state', [hooksFile(at), snakeCase(event), group, handler].join(':')];
}

/** What Codex records when the user trusts a hook: a hash of its JSON, with sorted keys and defaults filled in. */
function trustedHash({ event, command, statusMessage }: PlacedHook): string {
  const hooks = [{ async: false, command, statusMessage, timeout: timeoutOf(event), type: 'command' }];
  const identity = JSON.stringify({ event_name: snakeCase(event), hooks });
  return `sha256:${createHash('sha256').update(identity).digest('hex')}`;
}

export const wiring: Wiring = {
  configDir,
  serverTables: (at) => [{ file: configFile(at), keys: ['mcp_servers'] }],

  hooks: {
    file: hooksFile,
    events: ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'SubagentStop', 'Stop', 'SessionEnd'],
    entry: (command, event) => commandGroup(command, timeoutOf(event), statusDuring(event)),
    enable: (at, hooks) =>
      hooks.map((hook) => ({
        file: configFile(at),
        keys: [...stateKeys(at, hook), 'trusted_hash'],
        value: trustedHash(hook),
      })),
    notes: [
      'Codex runs only hooks that you trust. The change to config.toml marks these hooks, and no others, as trusted.',
    ],
    partingNotes: (at, hooks) =>
      hooks
        .filter(({ event, keys: [, , group] }) => at.read(hooksFile(at), 'hooks', event, Number(group) + 1))
        .map(({ event }) => `Your later ${event} hooks move up a place, so trust them again with /hooks in Codex.`),
  },

  proxy: {
    routes(at) {
      const file = configFile(at);
      const chosen = stringOf(at.read(file, 'model_provider')) ?? 'openai';
      const keys = chosen === 'openai' ? ['openai_base_url'] : ['model_providers', chosen, 'base_url'];
      if (chosen !== 'openai' && at.read(file, ...keys) === undefined) return [];
      return [{ file, keys, provider: 'openai', subscription: 'chatgpt', suffix: '/v1' }];
    },
    costs: ['Codex gives up its WebSocket and sends the whole history with each request.'],
  },

  obstacles(at, workspace, hooks) {
    if (hooks.length === 0) return [];
    const requirements = requirementsFile(at);
    const restriction = decidingSetting(at, [requirements], 'allow_managed_hooks_only');
    const isAmongManaged = findOurHooks(at.read(requirements), AGENT_ID).length > 0;
    if (restriction?.value === true)
      return isAmongManaged ? [] : [onlyManagedHooks(restriction, `ember-agent init ${AGENT_ID} --proxy`)];
    const switchedOff = [requirements, ...inWorkspace(workspace, '.codex/config.toml'), configFile(at)]
      .filter((file) => ['hooks', 'codex_hooks'].some((name) => at.read(file, 'features', name) === false))
      .map((file) => ({ problem: `${file} switches hooks off.`, fix: 'Remove that line from its [features].' }));
    const disabled = hooks
      .filter((hook) => at.read(configFile(at), ...stateKeys(at, hook), 'enabled') === false)
      .map(({ event }) => ({ problem: `Ember's ${event} hook is disabled.`, fix: 'Enable it with /hooks in Codex.' }));
    return [...switchedOff, ...disabled];
  },
};
