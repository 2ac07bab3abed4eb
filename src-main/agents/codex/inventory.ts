import path from 'node:path';
import {
  bypassIn,
  type Entry,
  type Found,
  fromSettings,
  hooksIn,
  type Inventory,
  layers,
  serversIn,
  skillsIn,
} from '../inventory.ts';
import { type JsonObject, objectOf } from '../json.ts';

const inSettings = (settings: JsonObject, found: Found): Entry[] => [
  ...serversIn(settings.mcp_servers, found),
  ...hooksIn(settings.hooks, found),
  ...['openai_base_url', 'chatgpt_base_url'].flatMap((name) => bypassIn(found, 'base_url', name, settings[name])),
  ...(settings.model_provider === 'openai'
    ? []
    : bypassIn(found, 'provider', 'model_provider', settings.model_provider)),
  ...Object.entries(objectOf(settings.model_providers)).flatMap(([name, provider]) =>
    bypassIn(found, 'base_url', `model_providers.${name}.base_url`, objectOf(provider).base_url),
  ),
  ...['hooks', 'codex_hooks']
    .filter((name) => objectOf(settings.features)[name] === false)
    .flatMap((name) => bypassIn(found, 'hooks_off', `features.${name}`, false)),
];

export const inventory: Inventory = async (site) => {
  const dir = site.env.CODEX_HOME || path.join(site.home, '.codex');
  const settings = layers(
    site,
    [path.join(dir, 'config.toml'), path.join(dir, 'hooks.json')],
    ['.codex/config.toml', '.codex/hooks.json'],
  );
  const skills = layers(
    site,
    [path.join(dir, 'skills'), path.join(site.home, '.agents/skills')],
    ['.codex/skills', '.agents/skills'],
  );
  return [...(await fromSettings(site, settings, inSettings)), ...(await skillsIn(site, skills))];
};
