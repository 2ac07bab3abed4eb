import path from 'node:path';
import {
  allHooksDisabled,
  decidingSetting,
  HOOK_TIMEOUT_SECONDS,
  inWorkspace,
  managedFolder,
  onlyManagedHooks,
  type Surroundings,
  type Wiring,
} from '../wiring.ts';
import { configDir, PROJECT_SETTINGS } from './identity.ts';

const MANAGED = {
  linux: '/etc/github-copilot',
  darwin: '/Library/Application Support/GitHubCopilot',
  win32: 'C:\\Program Files\\GitHubCopilot',
};

/** Not a file in `hooks/`: VS Code runs those too, with other tools and other answers. */
const userFile = ({ home, env }: Surroundings): string => path.join(configDir(home, env), 'settings.json');

export const wiring: Wiring = {
  configDir: ({ home, env }) => configDir(home, env),
  serverTables: ({ home, env }) => [{ file: path.join(configDir(home, env), 'mcp-config.json'), keys: ['mcpServers'] }],

  hooks: {
    file: userFile,
    // With a capital, an event's name asks for an input that says which event it is.
    events: [
      'SessionStart',
      'UserPromptSubmit',
      'PreToolUse',
      'PostToolUse',
      'PostToolUseFailure',
      'Stop',
      'SessionEnd',
    ],
    entry: (command) => ({ type: 'command', command, timeoutSec: HOOK_TIMEOUT_SECONDS }),
    notes: [],
  },

  obstacles(at, workspace) {
    const managed = path.join(managedFolder(at, MANAGED), 'managed-settings.json');
    const restriction = decidingSetting(at, [managed], 'allowManagedHooksOnly');
    if (restriction?.value === true) return [onlyManagedHooks(restriction)];
    return allHooksDisabled(at, [...inWorkspace(workspace, ...PROJECT_SETTINGS), userFile(at)]);
  },
};
