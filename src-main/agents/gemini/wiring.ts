import { existsSync } from 'node:fs';
import path from 'node:path';
import { listOf } from '../json.ts';
import {
  commandGroup,
  HOOK_TIMEOUT_SECONDS,
  inWorkspace,
  managedFolder,
  type Obstacle,
  type Surroundings,
  type Wiring,
} from '../wiring.ts';
import { distrust } from './folder-trust.ts';

const VARIABLES = { gemini: 'GOOGLE_GEMINI_BASE_URL', code_assist: 'CODE_ASSIST_ENDPOINT' } as const;

const configDir = ({ home, env }: Surroundings): string => path.join(env.GEMINI_CLI_HOME || home, '.gemini');
const userFile = (at: Surroundings): string => path.join(configDir(at), 'settings.json');

const MANAGED = {
  linux: '/etc/gemini-cli',
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};
const systemFile = (at: Surroundings): string =>
  at.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || path.join(managedFolder(at, MANAGED), 'settings.json');

/** Gemini loads only the first such file that it finds, so a new one must not hide the user's `~/.env`. */
function variablesFile(at: Surroundings): string {
  const [own, general] = [path.join(configDir(at), '.env'), path.join(configDir(at), '..', '.env')];
  return !existsSync(own) && existsSync(general) ? general : own;
}

export const wiring: Wiring = {
  configDir,
  serverTables: (at) => [{ file: userFile(at), keys: ['mcpServers'] }],

  hooks: {
    file: userFile,
    events: ['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterTool', 'SessionEnd'],
    entry: (command) => commandGroup(command, HOOK_TIMEOUT_SECONDS * 1000),
    notes: [],
  },

  proxy: {
    routes: (at) =>
      (['gemini', 'code_assist'] as const).map((provider) => ({
        file: variablesFile(at),
        keys: [VARIABLES[provider]],
        provider,
        suffix: '',
        variable: VARIABLES[provider],
      })),
    costs: ['A variable in your shell, or a workspace with a .env file of its own, leads Gemini CLI past the proxy.'],
  },

  obstacles(at, workspace, hooks, proxyUrl) {
    const found: Obstacle[] = [];
    if (hooks.length > 0) found.push(...distrust(at, workspace, [systemFile(at), userFile(at)]));
    const files = new Set([systemFile(at), ...inWorkspace(workspace, '.gemini/settings.json'), userFile(at)]);
    for (const file of hooks.length > 0 ? files : []) {
      const disabled = listOf(at.read(file, 'hooksConfig', 'disabled'));
      if (
        at.read(file, 'hooksConfig', 'enabled') === false ||
        hooks.some(({ command }) => disabled.includes(command))
      ) {
        found.push({ problem: `${file} switches Ember's hooks off.`, fix: 'Remove that from its hooksConfig.' });
      }
    }
    if (!proxyUrl) return found;
    const loaded = inWorkspace(workspace, '.gemini/.env', '.env').find(existsSync);
    if (loaded && at.read(loaded, VARIABLES.gemini) !== proxyUrl) {
      found.push({
        problem: `${loaded} is loaded instead of the file that names the proxy.`,
        fix: 'Start it here with "ember-agent run -- gemini".',
      });
    }
    for (const name of Object.values(VARIABLES)) {
      if (!at.env[name] || at.env[name] === proxyUrl) continue;
      found.push({ problem: `${name} in your shell leads past the proxy.`, fix: 'Unset it.' });
    }
    return found;
  },
};
