import path from 'node:path';

export const AGENT_ID = 'pi';

/** pi itself expands a leading `~` in its variables. */
export const folderNamed = (value: string | undefined, home: string): string | undefined =>
  value ? value.replace(/^~(?=$|[\\/])/, () => home) : undefined;

export const configDir = (home: string, env: NodeJS.ProcessEnv): string =>
  folderNamed(env.PI_CODING_AGENT_DIR, home) ?? path.join(home, '.pi', 'agent');
