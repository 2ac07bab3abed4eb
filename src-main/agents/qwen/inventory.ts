import path from 'node:path';
import {
  bypassesInEnv,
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
import type { JsonObject } from '../json.ts';
import { configDir } from './identity.ts';

const BASE_URLS = /^(?:OPENAI|ANTHROPIC|GOOGLE_GEMINI)_BASE_URL$/;
const PROVIDERS = /^GOOGLE_GENAI_USE_VERTEXAI$/;

const inSettings = (settings: JsonObject, found: Found): Entry[] => [
  ...serversIn(settings.mcpServers, found),
  ...hooksIn(settings.hooks, found),
  ...bypassesInEnv(settings.env, found, BASE_URLS, PROVIDERS),
  ...(settings.disableAllHooks === true ? bypassIn(found, 'hooks_off', 'disableAllHooks', true) : []),
];

export const inventory: Inventory = async (site) => {
  const both = (name: string): Found[] =>
    layers(site, [path.join(configDir(site.home, site.env), name)], [`.qwen/${name}`]);
  const shared = layers(site, [], ['.mcp.json']);
  return [
    ...(await fromSettings(site, both('settings.json'), inSettings)),
    ...(await fromSettings(site, shared, ({ mcpServers }, found) => serversIn(mcpServers, found))),
    ...(await skillsIn(site, both('skills'))),
  ];
};
