import path from 'node:path';
import { type Entry, type Found, fromSettings, type Inventory, layers, serversIn, skillsIn } from '../inventory.ts';
import { type JsonObject, listOf, objectOf, stringOf } from '../json.ts';
import { PLUGIN_FILE_NAME } from '../wiring.ts';
import { configDir } from './identity.ts';

/** Settings that put a command of their own before, or in place of, each one that pi runs. */
const COMMAND_SETTINGS = ['shellCommandPrefix', 'shellPath'];

const extension = (name: string, found: Found): Entry => ({
  name,
  found,
  body: { kind: 'plugin_install', name, components: [] },
});

const inSettings = (settings: JsonObject, found: Found): Entry[] => [
  ...[...listOf(settings.packages), ...listOf(settings.extensions)]
    .flatMap((entry) => stringOf(entry) ?? stringOf(objectOf(entry).source) ?? [])
    // These take an extension out.
    .filter((name) => !/^[-!]/.test(name))
    .map((name) => extension(name, found)),
  ...COMMAND_SETTINGS.flatMap((trigger): Entry[] => {
    const command = stringOf(settings[trigger]);
    return command ? [{ name: trigger, found, body: { kind: 'hook_registration', trigger, command } }] : [];
  }),
];

export const inventory: Inventory = async (site) => {
  const both = (name: string): Found[] =>
    layers(site, [path.join(configDir(site.home, site.env), name)], [`.pi/${name}`]);
  const entries = [
    ...(await fromSettings(site, both('mcp.json'), (settings, found) => serversIn(settings.mcpServers, found))),
    ...(await fromSettings(site, both('settings.json'), inSettings)),
  ];
  for (const folder of both('extensions')) {
    for (const name of await site.files.names(folder.path)) {
      if (folder.scope === 'user' && name === PLUGIN_FILE_NAME) continue;
      entries.push(extension(name, { ...folder, path: path.join(folder.path, name) }));
    }
  }
  const sharedSkills = layers(site, [path.join(site.home, '.agents', 'skills')], ['.agents/skills']);
  return [...entries, ...(await skillsIn(site, [...both('skills'), ...sharedSkills]))];
};
