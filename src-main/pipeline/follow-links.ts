import { lstatSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import path from 'node:path';

const MAX_LINKS = 8;

/** The real path of as much of `target` as exists. A link to a file that is yet to be made is followed too. */
export function followLinks(target: string, hops = 0): string {
  // Touching a network share can hang, and hands the user's Windows credentials to its host.
  if (!path.isAbsolute(target) || /^[\\/]{2}/.test(target)) return target;
  try {
    let existing = target;
    let stats: Stats | undefined;
    while (!(stats = lstatSync(existing, { throwIfNoEntry: false })) && existing !== path.dirname(existing)) {
      existing = path.dirname(existing);
    }
    const rest = path.relative(existing, target);
    const folder = realpathSync.native(path.dirname(existing));
    if (!stats?.isSymbolicLink() || hops >= MAX_LINKS) {
      return path.join(folder, path.basename(existing), rest).replaceAll(path.sep, '/');
    }
    return followLinks(path.resolve(folder, readlinkSync(existing), rest), hops + 1);
  } catch {
    return target;
  }
}
