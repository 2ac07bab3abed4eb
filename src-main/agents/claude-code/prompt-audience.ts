import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { type JsonObject, objectOf, parseJson, stringOf } from '../json.ts';

const MANAGED = ['/etc/claude-code', '/Library/Application Support/ClaudeCode', 'C:\\Program Files\\ClaudeCode'];

function settingsIn(file: string): JsonObject {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return {};
  return objectOf(parseJson(new TextDecoder().decode(readFileSync(file))));
}

const upFrom = (folder: string): string[] =>
  path.dirname(folder) === folder ? [folder] : [folder, ...upFrom(path.dirname(folder))];

/** The files that may give the session a hook. The session began in `cwd` or, most likely, above it. */
function hookFiles(configDir: string, cwd: string): string[] {
  const settings = [
    ...MANAGED.map((folder) => path.join(folder, 'managed-settings.json')),
    path.join(configDir, 'settings.json'),
    ...upFrom(cwd).flatMap((up) =>
      ['settings.json', 'settings.local.json'].map((name) => path.join(up, '.claude', name)),
    ),
  ];
  const plugins = Object.values(objectOf(settingsIn(path.join(configDir, 'plugins/installed_plugins.json')).plugins))
    .flat()
    .flatMap((copy) => stringOf(objectOf(copy).installPath) ?? []);
  const ofPlugin = (root: string): string[] =>
    ['hooks/hooks.json', '.claude-plugin/plugin.json'].map((name) => path.join(root, name));
  return [...settings, ...plugins.flatMap(ofPlugin)];
}

/**
 * Whether a person would be the one to answer a permission prompt. An interactive Claude Code shows the prompt in every
 * permission mode, but a `PermissionRequest` hook can answer it in the person's place.
 */
export function reachesPerson({ ember_attended, transcript_path, cwd }: JsonObject): boolean {
  const [transcript, folder] = [stringOf(transcript_path), stringOf(cwd)];
  if (ember_attended !== true || !transcript || !folder) return false;
  const configDir = path.resolve(transcript, '../../..');
  return hookFiles(configDir, folder).every((file) => !('PermissionRequest' in objectOf(settingsIn(file).hooks)));
}
