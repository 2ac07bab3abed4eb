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
  type Site,
  skillsIn,
} from '../inventory.ts';
import { type JsonObject, listOf, objectOf } from '../json.ts';
import { configDir, PROJECT_SETTINGS } from './identity.ts';

/** A hook may name a program, or a command for each shell. This gives one hook with a `command` for each. */
function withCommands(hook: JsonObject): JsonObject[] {
  const commands = new Set([hook.command, hook.bash, hook.powershell, hook.exec].filter(Boolean));
  return commands.size > 0 ? [...commands].map((command) => ({ ...hook, command })) : [hook];
}

function inHooksFile({ hooks }: JsonObject, found: Found): Entry[] {
  const events = Object.entries(objectOf(hooks));
  const table = events.map(([event, list]) => [event, listOf(list).map(objectOf).flatMap(withCommands)]);
  return hooksIn(Object.fromEntries(table), found);
}

const inSettings = (settings: JsonObject, found: Found): Entry[] => [
  ...inHooksFile(settings, found),
  ...(settings.disableAllHooks === true ? bypassIn(found, 'hooks_off', 'disableAllHooks', true) : []),
];

async function jsonFilesIn({ files }: Site, folder: Found): Promise<Found[]> {
  const names = (await files.names(folder.path)).filter((name) => name.endsWith('.json'));
  return names.map((name) => ({ ...folder, path: path.join(folder.path, name) }));
}

export const inventory: Inventory = async (site) => {
  const own = (name: string): string => path.join(configDir(site.home, site.env), name);
  const hookFolders = layers(site, [own('hooks')], ['.github/hooks']);
  const hookFiles = await Promise.all(hookFolders.map((folder) => jsonFilesIn(site, folder)));
  const serverFiles = layers(site, [own('mcp-config.json')], ['.mcp.json', '.github/mcp.json']);
  const userSkills = [own('skills'), path.join(site.home, '.agents', 'skills')];
  return [
    ...(await fromSettings(site, serverFiles, ({ mcpServers }, found) => serversIn(mcpServers, found))),
    ...(await fromSettings(site, layers(site, [own('settings.json')], PROJECT_SETTINGS), inSettings)),
    ...(await fromSettings(site, hookFiles.flat(), inHooksFile)),
    ...(await skillsIn(site, layers(site, userSkills, ['.github/skills', '.agents/skills', '.claude/skills']))),
  ];
};
