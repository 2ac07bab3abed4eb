import path from 'node:path';

export const AGENT_ID = 'qwen';

/** Qwen Code itself expands a leading `~` in its variables. */
const folderNamed = (value: string | undefined, home: string): string | undefined =>
  value ? path.resolve(value.replace(/^~(?=$|[\\/])/, () => home)) : undefined;

export const configDir = (home: string, env: NodeJS.ProcessEnv): string =>
  folderNamed(env.QWEN_HOME, home) ?? path.join(home, '.qwen');

/** Where it keeps its sessions. */
export const runtimeDir = (home: string, env: NodeJS.ProcessEnv): string =>
  folderNamed(env.QWEN_RUNTIME_DIR, home) ?? configDir(home, env);
