import path from 'node:path';
import type { Surroundings, Wiring } from '../wiring.ts';

function configDir({ home, env }: Surroundings): string {
  if (process.platform === 'darwin') return path.join(home, 'Library', 'Application Support', 'Claude');
  if (process.platform === 'win32') return path.join(env.APPDATA || path.join(home, 'AppData', 'Roaming'), 'Claude');
  return path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'Claude');
}

export const wiring: Wiring = {
  configDir,
  serverTables: (at) => [{ file: path.join(configDir(at), 'claude_desktop_config.json'), keys: ['mcpServers'] }],
};
