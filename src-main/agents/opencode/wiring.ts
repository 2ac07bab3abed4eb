import { existsSync } from 'node:fs';
import path from 'node:path';
import { inWorkspace, type Obstacle, type Surroundings, type Wiring } from '../wiring.ts';

const PROVIDERS = ['anthropic', 'openai'] as const;
const FILE_NAMES = ['opencode.jsonc', 'opencode.json'];

const configDir = ({ home, env }: Surroundings): string =>
  path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'opencode');
const filesIn = (folder: string): string[] => FILE_NAMES.map((name) => path.join(folder, name)).filter(existsSync);
const baseUrlKeys = (provider: string): string[] => ['provider', provider, 'options', 'baseURL'];

const pluginsOff = ({ env }: Surroundings): Obstacle[] =>
  /^(?:1|true)$/i.test(env.OPENCODE_PURE ?? '')
    ? [{ problem: 'OPENCODE_PURE in your shell switches all plugins off.', fix: 'Unset it.' }]
    : [];

const waysPastProxy = (at: Surroundings, workspace: string | undefined, proxyUrl: string): Obstacle[] =>
  inWorkspace(workspace, '.', '.opencode')
    .flatMap(filesIn)
    .flatMap((file) =>
      PROVIDERS.filter((provider) => {
        const url = at.read(file, ...baseUrlKeys(provider));
        return url !== undefined && url !== `${proxyUrl}/v1`;
      }).map((provider) => ({
        problem: `${file} sends this workspace's requests past the monitor.`,
        fix: `Remove ${baseUrlKeys(provider).join('.')} from it.`,
      })),
    );

export const wiring: Wiring = {
  configDir,
  serverTables: (at) => filesIn(configDir(at)).map((file) => ({ file, keys: ['mcp'] })),
  plugin: { folder: (at) => path.join(configDir(at), 'plugins') },

  proxy: {
    routes(at) {
      const files = filesIn(configDir(at));
      return PROVIDERS.map((provider) => ({
        file:
          files.find((file) => at.read(file, ...baseUrlKeys(provider)) !== undefined) ??
          files[0] ??
          path.join(configDir(at), 'opencode.json'),
        keys: baseUrlKeys(provider),
        provider,
        suffix: '/v1',
        variable: `${provider.toUpperCase()}_BASE_URL`,
      }));
    },
    costs: ['Only the anthropic and openai providers go through the proxy. The plugin watches the others.'],
  },

  obstacles: (at, workspace, _hooks, proxyUrl) => [
    ...pluginsOff(at),
    ...(proxyUrl ? waysPastProxy(at, workspace, proxyUrl) : []),
  ],
};
