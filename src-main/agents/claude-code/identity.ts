import path from 'node:path';

export const AGENT_ID = 'claude-code';

export const configDir = (home: string, env: NodeJS.ProcessEnv): string =>
  env.CLAUDE_CONFIG_DIR || path.join(home, '.claude');
