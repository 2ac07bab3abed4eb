import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import manifest from '../../package.json' with { type: 'json' };
import { UserError } from '../../src-shared/errors.ts';
import { PACKAGE_ROOT } from '../settings/package-root.ts';

const NEEDED = manifest.engines.node.replace('>=', '');
const PATIENCE_MS = 5000;

/** An app that is started from the desktop may lack the shell's PATH. */
const USUAL_FOLDERS = [path.join(PACKAGE_ROOT, 'node_modules', 'node', 'bin'), '/opt/homebrew/bin', '/usr/local/bin'];

async function isRecentNode(program: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  try {
    const { stdout } = await promisify(execFile)(program, ['--version'], { env, timeout: PATIENCE_MS });
    return /^v\d/.test(stdout) && stdout.slice(1).localeCompare(NEEDED, 'en', { numeric: true }) >= 0;
  } catch {
    return false;
  }
}

/** A Node for hooks to run under, where this process is Electron and so cannot serve. */
export async function findNode(env: NodeJS.ProcessEnv, usualFolders = USUAL_FOLDERS): Promise<string> {
  const folders = [...(env.PATH ?? '').split(path.delimiter), ...usualFolders];
  for (const folder of folders.filter((each) => path.isAbsolute(each))) {
    const program = path.join(folder, process.platform === 'win32' ? 'node.exe' : 'node');
    if (await isRecentNode(program, env)) return program;
  }
  throw new UserError(
    `Hooks run under Node ${NEEDED} or newer, and Ember found none. ` +
      'Install it and try again, or run "ember-agent init" in a terminal that has it.',
  );
}
