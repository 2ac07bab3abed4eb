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
  type Site,
  serversIn,
  skillsIn,
} from '../inventory.ts';
import { type JsonObject, listOf, objectOf, stringOf } from '../json.ts';
import { configDir } from './identity.ts';

const MAX_PLUGINS = 100;
const BASE_URLS = /^ANTHROPIC_(?:\w+_)?BASE_URL$/i;
const PROVIDERS = /^CLAUDE_CODE_USE_(?:BEDROCK|VERTEX|FOUNDRY)$/i;

const inSettings = (settings: JsonObject, found: Found): Entry[] => [
  ...hooksIn(settings.hooks, found),
  ...bypassesInEnv(settings.env, found, BASE_URLS, PROVIDERS),
  ...(settings.disableAllHooks === true ? bypassIn(found, 'hooks_off', 'disableAllHooks', true) : []),
];

/** A plugin from a marketplace in a folder is loaded from there, and not from its installed copy. */
async function rootOf(
  { files, workspace }: Site,
  dir: string,
  plugin: string,
  markets: JsonObject,
): Promise<string | undefined> {
  const installed = await files.settings(path.join(dir, 'plugins/installed_plugins.json'));
  const copies = [objectOf(installed.plugins)[plugin]].flat().map(objectOf);
  const copy = copies.find(({ projectPath }) => projectPath === workspace) ?? copies[0];
  const market = objectOf(objectOf(markets[plugin.split('@').at(-1) ?? '']).source);
  const [folder, source] = [stringOf(market.path), stringOf(objectOf(copy?.entryDeclarations).relativeSource)];
  return market.source === 'directory' && folder && source
    ? path.resolve(workspace ?? dir, folder, source)
    : stringOf(copy?.installPath);
}

function componentOf({ body, name }: Entry): string {
  if (body.kind === 'hook_registration') return `hook:${body.trigger}`;
  return `${body.kind === 'mcp_registration' ? 'mcp' : 'skill'}:${name}`;
}

async function pluginAt(site: Site, root: string, plugin: string, scope: Found['scope']): Promise<Entry[]> {
  const at = (file: string): Found => ({ path: path.join(root, file), scope, plugin });
  const manifestFile = at('.claude-plugin/plugin.json');
  const manifest = await site.files.settings(manifestFile.path);
  /** The manifest holds a component itself, or names further files. */
  const component = async (usual: string, key: string, pick: typeof hooksIn): Promise<Entry[]> => {
    const named = [usual, manifest[key]].flat().flatMap((file) => stringOf(file) ?? []);
    const read = (table: JsonObject, found: Found): Entry[] => pick(table[key] ?? table, found);
    const sources = [...new Set(named.map((file) => path.normalize(file)))].map(at);
    return [...read(objectOf(manifest[key]), manifestFile), ...(await fromSettings(site, sources, read))];
  };
  const parts = [
    ...(await component('.mcp.json', 'mcpServers', serversIn)),
    ...(await component('hooks/hooks.json', 'hooks', hooksIn)),
    ...(await skillsIn(site, [at('skills')])),
  ];
  const subagents = [
    ...(await site.files.names(at('agents').path)),
    ...listOf(manifest.agents).flatMap((file) => stringOf(file) ?? []),
  ]
    .filter((file) => file.endsWith('.md'))
    .map((file) => `subagent:${path.basename(file, '.md')}`);
  const components = [...new Set([...parts.map(componentOf), ...subagents])];
  const found = { path: root, scope };
  return [{ name: plugin, found, body: { kind: 'plugin_install', name: plugin, components } }, ...parts];
}

async function pluginsIn(site: Site, dir: string, sources: Found[]): Promise<Entry[]> {
  const enabled = new Map<string, Found['scope']>();
  const markets: JsonObject = {};
  for (const { path: file, scope } of sources) {
    const settings = await site.files.settings(file);
    Object.assign(markets, objectOf(settings.extraKnownMarketplaces));
    for (const [plugin, isOn] of Object.entries(objectOf(settings.enabledPlugins))) {
      if (isOn) enabled.set(plugin, enabled.get(plugin) ?? scope);
      else enabled.delete(plugin);
    }
  }
  const entries: Entry[][] = [];
  for (const [plugin, scope] of enabled.entries().take(MAX_PLUGINS)) {
    const root = await rootOf(site, dir, plugin, markets);
    if (root) entries.push(await pluginAt(site, root, plugin, scope));
  }
  return entries.flat();
}

export const inventory: Inventory = async (site) => {
  const { home, env, workspace } = site;
  const dir = configDir(home, env);
  const settings = layers(
    site,
    [path.join(dir, 'settings.json')],
    ['.claude/settings.json', '.claude/settings.local.json'],
  );
  const servers = layers(site, [path.join(env.CLAUDE_CONFIG_DIR || home, '.claude.json')], ['.mcp.json']);
  return [
    ...(await fromSettings(site, servers, ({ mcpServers, projects }, found) => [
      ...serversIn(mcpServers, found),
      ...serversIn(objectOf(objectOf(projects)[workspace ?? '']).mcpServers, { ...found, section: workspace }),
    ])),
    ...(await fromSettings(site, settings, inSettings)),
    ...(await pluginsIn(site, dir, settings)),
    ...(await skillsIn(site, layers(site, [path.join(dir, 'skills')], ['.claude/skills']))),
  ];
};
