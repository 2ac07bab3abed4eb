import path from 'node:path';

export const AGENT_ID = 'codex';

export const configDir = (home: string, env: NodeJS.ProcessEnv): string => env.CODEX_HOME || path.join(home, '.codex');

export const QUESTION_TOOL = 'request_user_input';
