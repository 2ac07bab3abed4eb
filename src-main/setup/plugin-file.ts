// Some agents run no hook commands, and load plugins from a folder instead. Ember puts one file there, which calls the
// hook command from inside the agent.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../src-shared/errors.ts';
import { parseJson, stringOf } from '../agents/json.ts';
import { PLUGIN_FILE_NAME, type PluginWiring } from '../agents/wiring.ts';
import { PACKAGE_ROOT } from '../settings/package-root.ts';
import { missingFolders, readText } from './files.ts';
import { hookCommand, type SetupHost, surroundingsOf } from './host.ts';
import type { FileChange } from './ledger.ts';
import type { TextOf, Write } from './plan.ts';

/** The file is known for ours by its first line, so it is found even if the record of the set-up is lost. */
const MARK = '// Written by Ember Agent Monitor.';
const HEADER = `${MARK} "ember-agent init" replaces this file, and "ember-agent uninstall" removes it.`;
const COMMAND_DECLARATION = 'declare const HOOK_COMMAND: string;';
const COMMAND_LINE = /^const HOOK_COMMAND = (".*");$/m;

const plain = (text: string): string => text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
const isOurs = (text: string | null): text is string => text !== null && plain(text).startsWith(MARK);
const sourceOf = (...names: string[]): string =>
  plain(readFileSync(path.join(PACKAGE_ROOT, 'src-main', 'agents', ...names), 'utf8'));

const fileOf = (host: SetupHost, plugin: PluginWiring): string =>
  path.join(plugin.folder(surroundingsOf(host)), PLUGIN_FILE_NAME);

/** The shared core and the agent's own part, joined into one module. The agents read TypeScript. */
function pluginText(agentId: string, command: string): string {
  const core = sourceOf('plugin-core.ts')
    .replace(/^export /gm, '')
    .replace(COMMAND_DECLARATION, () => `const HOOK_COMMAND = ${JSON.stringify(command)};`);
  const own = sourceOf(agentId, 'plugin.ts').replace(/^import \{[^}]*\} from '\.\.\/plugin-core\.ts';\n/m, '');
  return [HEADER, core, own].join('\n');
}

export const isPluginFile = (file: string): boolean => path.basename(file) === PLUGIN_FILE_NAME;

/** Writes or renews the plugin. */
export function addPlugin(
  host: SetupHost,
  agent: string,
  plugin: PluginWiring,
  ledger: FileChange[],
): { write: Write; steps: FileChange[] } {
  const file = fileOf(host, plugin);
  const before = readText(file);
  if (before !== null && !isOurs(before)) throw new UserError(`${file} is not Ember's: rename it, and try again`);
  const step = {
    agent,
    file,
    isNewFile: true,
    newFolders: missingFolders(file),
    newContainers: [],
    values: [],
    undo: '',
  };
  return {
    write: { file, before, after: pluginText(agent, hookCommand(host, agent)) },
    steps: ledger.some((known) => known.file === file) ? [] : [step],
  };
}

/** Removes the plugin from where it is now, and from where the agent's `steps` in the ledger say that it was put. */
export function removePlugin(host: SetupHost, plugin: PluginWiring, steps: FileChange[], textOf: TextOf): Write[] {
  const files = new Set([fileOf(host, plugin), ...steps.map(({ file }) => file).filter(isPluginFile)]);
  return [...files].map((file) => ({ file, before: textOf(file), after: null })).filter(({ before }) => isOurs(before));
}

export interface InstalledPlugin {
  file: string;
  /** Undefined if an edit has taken it out. */
  command: string | undefined;
  /** Its code is what this version of Ember writes. */
  isCurrent: boolean;
}

export function installedPlugin(host: SetupHost, agentId: string, plugin: PluginWiring): InstalledPlugin | undefined {
  const file = fileOf(host, plugin);
  const text = readText(file);
  if (!isOurs(text)) return undefined;
  const command = stringOf(parseJson(COMMAND_LINE.exec(plain(text))?.[1] ?? ''));
  return { file, command, isCurrent: plain(text) === pluginText(agentId, command ?? '') };
}
