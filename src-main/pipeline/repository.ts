// Finds a folder's repository from git's own files. Git is not run for this: a repository's config can make it run code.
import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { homeOf } from '../engine/index.ts';

const MAX_POINTER_BYTES = 4096;
const REMEMBERED_MS = 3000;

/** All paths are real ones. */
export interface Repository {
  /** The main checkout, or the git folder where there is none. It names the project. */
  root: string;
  /** The top of the checkout that holds the folder: the root, or a linked worktree. */
  checkout: string;
  /** The folder's place in that checkout, empty at its top. */
  subfolder: string;
  /** The git folder that all checkouts share, with `config` and `worktrees`. */
  commonDir: string;
  /** The git folder of this checkout, with its `HEAD`. */
  gitDir: string;
}

/** Missing, forbidden and looping paths all mean that there is nothing to find. */
export function unlessUnreadable<Found>(look: () => Found): Found | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** The real path that one of git's one-line files names. */
const pointerIn = (file: string): string | undefined =>
  unlessUnreadable(() => {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MAX_POINTER_BYTES) return undefined;
    const written = readFileSync(file, 'utf8')
      .trim()
      .replace(/^gitdir:\s*/, '');
    return isLocal(path.resolve(written)) ? realpathSync.native(path.resolve(path.dirname(file), written)) : undefined;
  });

/** Touching a network share can hang, and hands the user's Windows credentials to its host. */
export const isLocal = (folder: string): boolean => path.isAbsolute(folder) && !/^[\\/]{2}/.test(folder);

/** A folder that has been deleted still belongs to the repository that was around it. */
function realPathOf(folder: string): string {
  const parent = path.dirname(folder);
  const real = unlessUnreadable(() => realpathSync.native(folder));
  return real ?? (parent === folder ? folder : path.join(realPathOf(parent), path.basename(folder)));
}

function repositoryAt(checkout: string): Pick<Repository, 'root' | 'commonDir' | 'gitDir'> | undefined {
  const dotGit = path.join(checkout, '.git');
  const stats = unlessUnreadable(() => statSync(dotGit, { throwIfNoEntry: false }));
  if (!stats) return undefined;
  const gitDir = stats.isFile() ? pointerIn(dotGit) : undefined;
  const commonDir = gitDir && pointerIn(path.join(gitDir, 'commondir'));
  // Anyone can write a `.git` file that names a trusted repository, so the repository has to name the worktree too.
  const isWorktree =
    commonDir &&
    path.dirname(gitDir) === path.join(commonDir, 'worktrees') &&
    pointerIn(path.join(gitDir, 'gitdir')) === dotGit;
  if (!isWorktree) return { root: checkout, commonDir: gitDir ?? dotGit, gitDir: gitDir ?? dotGit };
  return { root: path.basename(commonDir) === '.git' ? path.dirname(commonDir) : commonDir, commonDir, gitDir };
}

function find(folder: string): Repository | undefined {
  const real = realPathOf(path.resolve(folder));
  // A repository of dotfiles does not make one project of everything in the home folder.
  const tooWide = [homeOf(folder, homedir()), tmpdir()].map(realPathOf);
  for (let at = real; at !== path.dirname(at) && !tooWide.includes(at); at = path.dirname(at)) {
    const found = repositoryAt(at);
    if (found) return { ...found, checkout: at, subfolder: path.relative(at, real) };
  }
  return undefined;
}

const recent = new LRUCache<string, { found: Repository | undefined }>({
  max: 4096,
  ttl: REMEMBERED_MS,
  memoMethod: (folder) => ({ found: find(folder) }),
});

/** The nearest one: a submodule, or a clone inside another, is a repository of its own. */
export const repositoryOf = (folder: string): Repository | undefined =>
  isLocal(folder) && folder.length <= MAX_POINTER_BYTES ? recent.memo(folder).found : undefined;

/** One repository is one project. Outside any, each folder is its own. */
export const projectOf = (folder: string): string => repositoryOf(folder)?.root ?? folder;

/** The root, and each linked worktree that still exists. */
export function checkoutsOf({ root, commonDir }: Repository): string[] {
  const folder = path.join(commonDir, 'worktrees');
  const names = unlessUnreadable(() => readdirSync(folder)) ?? [];
  const dotGits = names.flatMap((name) => pointerIn(path.join(folder, name, 'gitdir')) ?? []);
  return [root, ...dotGits.map((dotGit) => path.dirname(dotGit))];
}
