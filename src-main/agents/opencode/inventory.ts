import path from 'node:path';
import {
  bypassIn,
  type Entry,
  type Found,
  fromSettings,
  type Inventory,
  layers,
  serversIn,
  skillsIn,
} from '../inventory.ts';
import { type JsonObject, listOf, objectOf, stringOf } from '../json.ts';

const FILES = ['opencode.json', 'opencode.jsonc'];

const inSettings = (settings: JsonObject, found: Found): Entry[] => [
  ...serversIn(settings.mcp, found),
  ...listOf(settings.plugin)
    .flatMap((plugin) => stringOf(plugin) ?? [])
    .map((name): Entry => ({ name, found, body: { kind: 'plugin_install', name, components: [] } })),
  ...Object.entries(objectOf(settings.provider)).flatMap(([name, provider]) =>
    bypassIn(found, 'base_url', `provider.${name}.options.baseURL`, objectOf(objectOf(provider).options).baseURL),
  ),
];

export const inventory: Inventory = async (site) => {
  const dir = path.join(site.env.XDG_CONFIG_HOME || path.join(site.home, '.config'), 'opencode');
  const settings = layers(
    site,
    FILES.map((file) => path.join(dir, file)),
    FILES.flatMap((file) => [file, `.opencode/${file}`]),
  );
  const shared = ['.claude/skills', '.agents/skills'];
  const skills = layers(
    site,
    [path.join(dir, 'skills'), ...shared.map((folder) => path.join(site.home, folder))],
    ['.opencode/skills', ...shared],
  );
  return [...(await fromSettings(site, settings, inSettings)), ...(await skillsIn(site, skills))];
};
