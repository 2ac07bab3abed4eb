import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../src-shared/errors.ts';
import type { Surroundings, NamedWiring } from '../agents/wiring.ts';
import { MCP_CLIENTS } from '../agents/registry.ts';
import { PACKAGE_ROOT } from '../settings/package-root.ts';
import { readText } from './files.ts';
import { parseSettings } from './formats.ts';
import { valueAt } from './values.ts';

export interface SetupHost {
  home: string;
  env: NodeJS.ProcessEnv;
  dataDir: string;
  /** The Node that hooks run under; by default this process's. */
  node?: string;
  /** The copy of Ember that they run; by default this one. */
  root?: string;
}

export const surroundingsOf = ({ home, env }: SetupHost, textOf = readText): Surroundings => ({
  home,
  env,
  read: (file, ...keys) => valueAt(parseSettings(file, textOf(file) ?? ''), keys),
});

export function isInstalled(wiring: NamedWiring, host: SetupHost): boolean {
  const folders = (host.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const names = wiring.programs.flatMap((name) => [name, `${name}.exe`, `${name}.cmd`]);
  return (
    existsSync(wiring.configDir(surroundingsOf(host))) ||
    folders.some((folder) => names.some((name) => existsSync(path.join(folder, name))))
  );
}

export function wiringsNamed(names: readonly string[]): NamedWiring[] {
  const named = names.map((name) => {
    const wiring = MCP_CLIENTS.find(({ id, programs }) => [id, ...programs].includes(name.toLowerCase()));
    if (wiring) return wiring;
    throw new UserError(`unknown agent ${name}: expected ${MCP_CLIENTS.map(({ id }) => id).join(', ')}`);
  });
  return [...new Set(named)];
}

function quoted(word: string): string {
  const text = process.platform === 'win32' ? word.replaceAll('\\', '/') : word;
  if (/^[\w/.:@+-]+$/.test(text)) return text;
  return process.platform === 'win32' ? `"${text}"` : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Absolute paths, since an agent started from a desktop has another PATH and none of the shell's variables. */
export const launcherOf = ({ node = process.execPath, root = PACKAGE_ROOT }: SetupHost): string[] => [
  node,
  path.join(root, 'bin', 'ember-agent.cjs'),
];

export function hookCommand(host: SetupHost, agentId: string): string {
  const { env, dataDir } = host;
  const command = `${launcherOf(host).map(quoted).join(' ')} hook ${agentId}`;
  // The shells that agents use on Windows share no way to set a variable.
  const carriesHome = env.EMBER_HOME && process.platform !== 'win32';
  return carriesHome ? `EMBER_HOME=${quoted(path.dirname(dataDir))} ${command}` : command;
}
