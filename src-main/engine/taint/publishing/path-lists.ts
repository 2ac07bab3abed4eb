// Reads the files that say what goes into a commit, a package or an image.
import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { LRUCache } from 'lru-cache';
import picomatch from 'picomatch';
import * as z from 'zod';

const MAX_PATTERNS = 500;
const MAX_PATTERN = 200;
const MAX_STARS = 6;
const IGNORE_FILE = /\/(?:\.[\w-]*ignore(?:_global)?|info\/exclude|git\/ignore)$/;
const DOCKERFILE = /(?:docker|container)file(?:\.[\w-]+)?$/i;
/** Marks what only an earlier stage of a Dockerfile copies. */
export const EARLIER_STAGE = 'stage:';

const manifestSchema = z.object({ files: z.array(z.string()) });
const matchers = new LRUCache<string, (path: string) => boolean>({
  max: 2000,
  memoMethod: (glob) => picomatch(glob, { dot: true, noextglob: true, nonegate: true }),
});

export const isPathList = (path: string): boolean =>
  IGNORE_FILE.test(path) || DOCKERFILE.test(path) || path.endsWith('/package.json');

function copiedBy(dockerfile: string): string[] {
  const stages = dockerfile.replace(/\\\r?\n/g, ' ').split(/^[ \t]*FROM /im);
  return stages.flatMap((stage, at) =>
    [...stage.matchAll(/^[ \t]*(?:COPY|ADD) (?!.*--from)(.*)/gim)]
      .flatMap(([, line = '']) =>
        (line.match(/[^\s"[\],]+/g) ?? []).filter((word) => !word.startsWith('--')).slice(0, -1),
      )
      .map((source) => (at < stages.length - 1 ? EARLIER_STAGE : '') + source),
  );
}

export function patternsIn(path: string, content: string): string[] {
  const text = content.replace(/^\uFEFF/, '');
  let patterns: string[];
  if (IGNORE_FILE.test(path)) patterns = text.split(/\n|\\n/).map((line) => line.trim());
  else if (DOCKERFILE.test(path)) patterns = copiedBy(text);
  else patterns = manifestSchema.safeParse(parse(text)).data?.files ?? [];
  return patterns.filter((pattern) => /^[^#]/.test(pattern) && pattern.length <= MAX_PATTERN).slice(0, MAX_PATTERNS);
}

/** Whether a glob matches the path or a folder that holds it. One with many stars could take very long, and matches nothing. */
export function covers(glob: string, path: string): boolean {
  const bare = glob.replace(/(?<=.)\/$/, '');
  if (path === bare || bare === '.' || path.startsWith(`${bare}/`)) return true;
  if (!/[*?[{]/.test(bare) || bare.split(/[,/]/).some((part) => part.split('*').length > MAX_STARS)) return false;
  if (bare.split('**').length > MAX_STARS) return false;
  return matchers.memo(bare)(path) || matchers.memo(`${bare}/**`)(path);
}

/** What patterns in the form of .gitignore say of a relative path. The last that matches decides. */
export function isListed(path: string, patterns: readonly string[]): boolean | undefined {
  const deciding = patterns.findLast((pattern) => {
    const glob = pattern.replace(/^!/, '');
    if (glob === '') return false;
    return covers(/\/./.test(glob) ? posix.normalize(glob.replace(/^\//, '')) : `**/${glob}`, path);
  });
  return deciding === undefined ? undefined : !deciding.startsWith('!');
}
