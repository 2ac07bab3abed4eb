// Lists what deleting and overwriting would destroy.
import { readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import type { Deletion, Overwriting } from '../../src-shared/losses.ts';
import { withRealFolders } from './copy.ts';
import { checkoutAround } from './git.ts';
import { expandGlob } from './globs.ts';
import { type Cause, foldersBetween, type Listing, statsOf } from './listing.ts';

const MAX_PATHSPECS = 64;
/** A network share would be contacted, and the rest hold no files. */
const NEVER_READ = /^(?:[\\/]{2}|\/(?:proc|sys|dev)(?:\/|$))/;

interface Target {
  /** Its folders are real. */
  path: string;
  cause: Cause;
}

export const isReadable = (file: string): boolean => path.isAbsolute(file) && !NEVER_READ.test(file);

const isFolder = async (file: string): Promise<boolean> =>
  (await stat(file).catch(() => undefined))?.isDirectory() ?? false;

function matchesOf(glob: string, { names, signal }: Listing): Promise<string[]> {
  const isPassedOver = (name: string): boolean => name === '.git' || names.rebuildable.includes(name);
  return isReadable(glob) ? expandGlob(glob, isPassedOver, signal) : Promise.resolve([]);
}

async function deletedBy({ path: glob, isRecursive }: Deletion, listing: Listing): Promise<string[]> {
  const found: string[] = [];
  for (const file of await matchesOf(glob, listing)) {
    if (isRecursive || !(await statsOf(file))?.isDirectory()) found.push(await withRealFolders(file));
  }
  return found;
}

/** What is at `target` and would be replaced by `source`, or by any content. Folders are merged, not replaced. */
async function* replaced(target: string, source: string | undefined, signal: AbortSignal): AsyncGenerator<string> {
  signal.throwIfAborted();
  const stats = await statsOf(target);
  if (!stats) return;
  if (!(await isFolder(target))) {
    // A write goes through a link, and a move replaces it.
    yield await withRealFolders(target);
    if (stats.isSymbolicLink()) yield await realpath(target).catch(() => target);
  } else if (source !== undefined && (await statsOf(source))?.isDirectory()) {
    for (const name of await readdir(source)) yield* replaced(path.join(target, name), path.join(source, name), signal);
  }
}

async function overwrittenBy({ path: target, sources = [] }: Overwriting, listing: Listing): Promise<string[]> {
  const pairs: [target: string, source?: string][] = [];
  for (const file of await matchesOf(target, listing)) {
    pairs.push([file]);
    if (!(await isFolder(file))) continue;
    for (const glob of sources) {
      for (const source of await matchesOf(glob.replace(/\/\.$/, ''), listing)) {
        pairs.push([path.join(file, path.basename(source)), source]);
        // Programs disagree on whether `folder/` stands for the folder or for what is in it.
        if (glob.endsWith('/.')) pairs.push([file, source]);
      }
    }
  }
  const found: string[] = [];
  for (const [file, source] of pairs) for await (const each of replaced(file, source, listing.signal)) found.push(each);
  return found.filter(isReadable);
}

/** Lists files that lie in one checkout, or in none. `top` is where the names of folders begin to count. */
async function listTargets(
  targets: Target[],
  checkout: string | undefined,
  top: string,
  listing: Listing,
): Promise<void> {
  const isRebuildable = (folder: string): boolean => listing.names.rebuildable.includes(path.basename(folder));
  const isNamedLikeOutput = (folder: string): boolean =>
    isRebuildable(folder) || listing.names.usually_rebuildable.includes(path.basename(folder));
  const above = (file: string): string[] =>
    file.startsWith(path.join(checkout ?? top, path.sep))
      ? foldersBetween(checkout ?? top, file)
      : foldersBetween(path.parse(file).root, file).filter(isRebuildable);
  // Git is asked about the whole of such a folder, since whether it tracks anything there decides.
  const asked = new Set(targets.map(({ path: file }) => above(file).find(isNamedLikeOutput) ?? file));
  const pathspecs = asked.size > MAX_PATHSPECS ? [] : [...asked].map((file) => `:(literal)${file}`);
  const keeper = checkout === undefined ? undefined : await listing.keeperOf(checkout, pathspecs);
  for (const { path: file, cause } of targets) {
    await listing.attempt(file, cause, () => listing.addBelow(above(file), file, cause, keeper));
  }
}

export async function listFileLosses(
  losses: ((Deletion | Overwriting) & Cause)[],
  workspace: string,
  listing: Listing,
): Promise<void> {
  const targets: Target[] = [];
  for (const loss of losses) {
    const cause = { effect: loss.effect, isOptional: loss.isOptional };
    await listing.attempt(loss.path, cause, async () => {
      const files = await (loss.kind === 'delete' ? deletedBy(loss, listing) : overwrittenBy(loss, listing));
      for (const file of files) targets.push({ path: file, cause });
    });
  }
  const doomed = new Set(targets.map((target) => target.path));
  const checkouts = new Map<string, string | undefined>();
  for (const folder of new Set(targets.map((target) => path.dirname(target.path)))) {
    const checkout = await checkoutAround(folder);
    // A repository that the same call deletes brings nothing back.
    checkouts.set(folder, checkout && !doomed.has(path.join(checkout, '.git')) ? checkout : undefined);
  }
  for (const [checkout, own] of Map.groupBy(targets, (target) => checkouts.get(path.dirname(target.path)))) {
    const [{ path: file, cause }] = own as [Target];
    await listing.attempt(file, cause, () => listTargets(own, checkout, workspace, listing));
  }
}
