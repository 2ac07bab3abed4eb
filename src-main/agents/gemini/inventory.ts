import path from 'node:path';
import { parseEnv } from 'node:util';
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
import { type JsonObject, objectOf } from '../json.ts';

const BASE_URLS = /^(?:GOOGLE_(?:GEMINI|VERTEX)_BASE_URL|CODE_ASSIST_ENDPOINT)$/;
const PROVIDERS = /^GOOGLE_GENAI_USE_VERTEXAI$/;

const inSettings = (settings: JsonObject, found: Found): Entry[] => [
  ...serversIn(settings.mcpServers, found),
  ...hooksIn(settings.hooks, found),
  ...['hooksConfig', 'hooks']
    .filter((name) => objectOf(settings[name]).enabled === false)
    .flatMap((name) => bypassIn(found, 'hooks_off', `${name}.enabled`, false)),
];

export const inventory: Inventory = async (site) => {
  const home = site.env.GEMINI_CLI_HOME || site.home;
  const both = (...files: string[]): Found[] =>
    layers(
      site,
      files.map((file) => path.join(home, file)),
      files,
    );
  const entries = await fromSettings(site, both('.gemini/settings.json'), inSettings);
  // The client takes its environment from the project's own file.
  for (const found of both('.gemini/.env', '.env').filter(({ scope }) => scope === 'workspace')) {
    entries.push(...bypassesInEnv(parseEnv((await site.files.text(found.path)) ?? ''), found, BASE_URLS, PROVIDERS));
  }
  return [...entries, ...(await skillsIn(site, both('.gemini/skills', '.agents/skills')))];
};
