import path from 'node:path';

export const AGENT_ID = 'copilot';

export const configDir = (home: string, env: NodeJS.ProcessEnv): string =>
  env.COPILOT_HOME || path.join(home, '.copilot');

/** A project's settings, the file that prevails first. Copilot reads Claude Code's too. */
export const PROJECT_SETTINGS = [
  '.github/copilot/settings.local.json',
  '.github/copilot/settings.json',
  '.claude/settings.local.json',
  '.claude/settings.json',
];
