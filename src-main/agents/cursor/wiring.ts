import path from 'node:path';
import { HOOK_TIMEOUT_SECONDS, type Surroundings, type Wiring } from '../wiring.ts';

const configDir = ({ home }: Surroundings): string => path.join(home, '.cursor');
const hooksFile = (at: Surroundings): string => path.join(configDir(at), 'hooks.json');

export const wiring: Wiring = {
  configDir,
  serverTables: (at) => [{ file: path.join(configDir(at), 'mcp.json'), keys: ['mcpServers'] }],

  hooks: {
    file: hooksFile,
    events: [
      'sessionStart',
      'beforeSubmitPrompt',
      'preToolUse',
      'beforeReadFile',
      'postToolUse',
      'postToolUseFailure',
      'subagentStart',
      'afterAgentResponse',
      'sessionEnd',
    ],
    entry: (command) => ({ command, timeout: HOOK_TIMEOUT_SECONDS }),
    failsByExitCode: true,
    enable: (at) =>
      at.read(hooksFile(at), 'version') === undefined ? [{ file: hooksFile(at), keys: ['version'], value: 1 }] : [],
    notes: ["These hooks follow Cursor's documentation, and are untested with Cursor itself."],
  },
};
