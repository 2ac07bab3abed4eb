// Finds what a path with wildcards names, as a shell or `find` would.
import { lstat, readdir } from 'node:fs/promises';
import path from 'node:path';
import picomatch from 'picomatch';

const WILDCARD = /[*?[]/;

/**
 * A part with wildcards also stands for itself, since quotes are no longer known and `[id].tsx` is a common name. `**`
 * follows no link, and does not go into the folders that `isPassedOver` names.
 */
export async function expandGlob(
  glob: string,
  isPassedOver: (name: string) => boolean,
  signal: AbortSignal,
): Promise<string[]> {
  const found: string[] = [];
  // `find` sees hidden files, and may have been told to ignore case.
  const isFind = glob.includes('/**/');
  const options = { dot: isFind, nocase: isFind, nobrace: true, noextglob: true, nonegate: true, posix: true };
  const { root } = path.parse(glob);
  const parts = glob.slice(root.length).split('/').filter(Boolean);
  const matchers = parts.map((part) => (WILDCARD.test(part) ? picomatch(part, options) : undefined));

  async function visit(at: string, depth: number): Promise<void> {
    signal.throwIfAborted();
    const [part, matches] = [parts[depth], matchers[depth]];
    if (part === undefined) {
      if (await lstat(at).catch(() => undefined)) found.push(at);
      return;
    }
    if (!matches) return visit(path.join(at, part), depth + 1);
    if (part === '**') await visit(at, depth + 1);
    for (const entry of await readdir(at, { withFileTypes: true }).catch(() => [])) {
      const { name } = entry;
      if (isFind && isPassedOver(name) && name !== part) continue;
      if (part === '**') {
        if (entry.isDirectory()) await visit(path.join(at, name), depth);
      } else if (name === part || matches(name)) await visit(path.join(at, name), depth + 1);
    }
  }
  await visit(root, 0);
  return found;
}
