import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const IDENTITY = { NAME: 'Test', EMAIL: 'test@example.com' };

/** A scratch folder in which to run real git, with none of this machine's settings. */
export function gitProject(folder, home) {
  const identity = ['AUTHOR', 'COMMITTER'].flatMap((role) =>
    Object.entries(IDENTITY).map(([key, value]) => [`GIT_${role}_${key}`, value]),
  );
  const env = { HOME: home, PATH: '/usr/bin:/bin', GIT_CONFIG_NOSYSTEM: '1', ...Object.fromEntries(identity) };
  mkdirSync(folder, { recursive: true });
  const sh = (command) => execFileSync('bash', ['-ec', command], { cwd: folder, env, stdio: 'pipe' }).toString();

  function write(name, content, mode?) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
    if (mode !== undefined) chmodSync(file, mode);
  }

  /** Every file and link, with its mode and bytes. */
  function tree(top = '.') {
    const found = {};
    for (const entry of readdirSync(path.join(folder, top), { withFileTypes: true })) {
      const name = path.join(top, entry.name);
      const file = path.join(folder, name);
      if (name === '.git') continue;
      if (entry.isDirectory()) Object.assign(found, tree(name));
      else if (entry.isSymbolicLink()) found[name] = `-> ${readlinkSync(file)}`;
      else found[name] = `${lstatSync(file).mode.toString(8)} ${readFileSync(file, 'latin1')}`;
    }
    return found;
  }

  /** A commit, and beside it work of each kind that `git reset --hard && git clean -fdx` destroys. */
  function startWork() {
    write('.gitignore', '.env\nnode_modules/\ndist/\n');
    for (const name of ['clean.txt', 'edited.txt', 'src/clean.js', 'src/edited.js']) write(name, 'committed\n');
    sh('git init -q -b main . && git add . && git commit -qm first');
    write('edited.txt', 'a day of work\r\n');
    write('src/edited.js', 'more work\n', 0o755);
    write('notes.md', 'untracked\n');
    write('drafts/plan.md', 'in an untracked folder\n');
    write('.env', 'PORT=3000\n', 0o600);
  }
  return { folder, sh, write, tree, startWork };
}
