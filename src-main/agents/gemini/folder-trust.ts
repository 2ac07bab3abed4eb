// Gemini CLI runs no hook in a folder that it does not trust, not even the user's own.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { objectOf } from '../json.ts';
import { decidingSetting, type Obstacle, type Surroundings } from '../wiring.ts';
import { configDir } from './identity.ts';

const DISTRUSTING_VARIABLES = { GEMINI_RESTRICTED_MODE: 'true', GEMINI_CLI_TRUST_WORKSPACE: 'false' };

const resolved = (folder: string): string => (existsSync(folder) ? realpathSync(folder) : folder);

function isWithin(outer: string, inner: string): boolean {
  const way = path.relative(resolved(outer), resolved(inner));
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way);
}

/** The person's choice for a folder. Of the entries that cover it, the one with the longest path decides. */
function choiceFor(workspace: string, choices: unknown): unknown {
  const covering = Object.entries(objectOf(choices)).filter(([folder, choice]) =>
    isWithin(choice === 'TRUST_PARENT' ? path.dirname(folder) : folder, workspace),
  );
  return covering.toSorted(([one], [other]) => other.length - one.length)[0]?.[1];
}

/** `settingsFiles` are those that can switch the question of trust off, the one that prevails first. */
export function distrust(at: Surroundings, workspace: string | undefined, settingsFiles: string[]): Obstacle[] {
  const [variable] = Object.entries(DISTRUSTING_VARIABLES).find(([name, value]) => at.env[name] === value) ?? [];
  if (variable) return [{ problem: `${variable} makes it trust no folder, so no hook runs.`, fix: 'Unset it.' }];
  if (workspace === undefined || at.env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return [];
  if (decidingSetting(at, settingsFiles, 'security', 'folderTrust', 'enabled')?.value === false) return [];
  const file = at.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || path.join(configDir(at.home, at.env), 'trustedFolders.json');
  const choice = choiceFor(workspace, at.read(file));
  if (choice === 'TRUST_FOLDER' || choice === 'TRUST_PARENT') return [];
  const isUndecided = choice === undefined;
  const problem = isUndecided
    ? `It does not trust ${workspace} yet, and runs no hook there until it does.`
    : `It does not trust ${workspace}, so it runs no hook there.`;
  const fix = 'Trust the folder with /permissions in Gemini CLI, or start it with "ember-agent run -- gemini".';
  return [{ problem, fix, isUndecided }];
}
