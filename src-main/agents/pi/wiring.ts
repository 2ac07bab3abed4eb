import path from 'node:path';
import { listOf, stringOf } from '../json.ts';
import { PLUGIN_FILE_NAME, type Surroundings, type Wiring } from '../wiring.ts';
import { configDir } from './identity.ts';

const inConfigDir = ({ home, env }: Surroundings, ...names: string[]): string =>
  path.join(configDir(home, env), ...names);

export const wiring: Wiring = {
  configDir: (at) => inConfigDir(at),
  serverTables: (at) => [{ file: inConfigDir(at, 'mcp.json'), keys: ['mcpServers'] }],
  plugin: { folder: (at) => inConfigDir(at, 'extensions') },

  // In the list of extensions, `!pattern` leaves some out, `+path` takes one back in, and `-path` has the last word.
  obstacles(at) {
    const file = inConfigDir(at, 'settings.json');
    const ours = [PLUGIN_FILE_NAME, `extensions/${PLUGIN_FILE_NAME}`, inConfigDir(at, 'extensions', PLUGIN_FILE_NAME)];
    const entries = listOf(at.read(file, 'extensions')).flatMap((entry) => stringOf(entry) ?? []);
    const marked = (sign: string): string | undefined =>
      entries.find((entry) => entry.startsWith(sign) && ours.some((name) => path.matchesGlob(name, entry.slice(1))));
    const entry = marked('-') ?? (marked('+') ? undefined : marked('!'));
    if (!entry) return [];
    return [{ problem: `${file} switches Ember's extension off.`, fix: `Remove "${entry}" from its extensions.` }];
  },
};
