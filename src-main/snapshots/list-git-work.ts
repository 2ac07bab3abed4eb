// Lists what a git command would destroy.
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import type { GitLoss, GitWork } from '../../src-shared/losses.ts';
import { checkoutAround } from './git.ts';
import { isReadable } from './list-files.ts';
import { type Cause, foldersBetween, inBatches, isSameAs, type Keeper, type Listing, statsOf } from './listing.ts';

const ON_DISK: GitWork[] = ['changed', 'untracked', 'ignored'];

type Work = Omit<GitLoss, 'kind' | 'isOptional'> & { cause: Cause };

/** Git removes a file or link that stands where it needs a folder. Gives that, or else the path itself. */
async function inTheWayOf(file: string, checkout: string): Promise<string> {
  for (const folder of foldersBetween(checkout, file)) if (!(await statsOf(folder))?.isDirectory()) return folder;
  return file;
}

async function listTracked(work: Work, keeper: Keeper, listing: Listing): Promise<void> {
  const { takes, revision, pathspecs, folder, cause } = work;
  const { git, tracked } = keeper;
  const takesChanged = takes.includes('changed');
  const incoming = takesChanged && revision ? await git.differingFrom(revision, pathspecs, folder) : undefined;
  const staged = takes.includes('staged') || incoming ? [...tracked.staged] : [];
  if (takesChanged) {
    // What the commit has and the index lacks is written over whatever is there.
    const replaced = incoming?.filter((file) => !tracked.index.has(file)) ?? [];
    await inBatches(new Set([...tracked.suspect, ...staged, ...replaced]), async (file) => {
      if (tracked.submodules.includes(file)) return;
      const isKept = !staged.length && tracked.staged.has(file) && (await isAsStaged(file, keeper, listing));
      if (!isKept) await listing.add(await inTheWayOf(file, git.checkout), cause, keeper);
    });
  }
  await inBatches(staged, async (file) => {
    const blob = tracked.index.get(file);
    if (blob && !(await isAsStaged(file, keeper, listing)))
      listing.blobs.push({ ...cause, ...blob, git, source: 'index' });
  });
}

async function isAsStaged(file: string, { tracked }: Keeper, { signal }: Listing): Promise<boolean> {
  if (!tracked.suspect.has(file)) return true;
  const stats = await statsOf(file);
  return stats !== undefined && isSameAs(tracked.index.get(file), stats, signal);
}

async function listUntracked(work: Work, keeper: Keeper, listing: Listing): Promise<void> {
  const { takes, pathspecs, spares = [], folder, cause } = work;
  const { git } = keeper;
  const [untracked, ignored] = [takes.includes('untracked'), takes.includes('ignored')];
  // With `-X`, a pattern adds to what is ignored, and so to what is removed.
  const patterns = [...spares, ...(untracked ? listing.names.rebuildable.map((name) => `${name}/`) : [])];
  const options = [
    ...(untracked && ignored ? [] : ['--exclude-standard']),
    ...(untracked ? [] : ['--ignored']),
    ...patterns.map((pattern) => `--exclude=${pattern}`),
  ];
  // Git sums a folder up even if it spares some of its files, so it is asked to only where all of them go.
  const isSummedUp = !takes.includes('folders') || (ignored && spares.length === 0);
  const found = await git.others([...options, ...(isSummedUp ? ['--directory'] : [])], pathspecs, folder);
  const sparesRepositories = !takes.includes('repositories');
  for (const name of found) {
    if (name.endsWith(path.sep) && !takes.includes('folders')) continue;
    const file = path.resolve(name);
    await listing.addBelow(foldersBetween(git.checkout, file), file, { ...cause, sparesRepositories }, keeper);
  }
}

async function listStashed({ takes, revision = '0', cause }: Work, { git }: Keeper, listing: Listing): Promise<void> {
  const number = /^(?:(?:refs\/)?stash@\{)?(\d+)\}?$/.exec(revision)?.[1];
  const all = Array.from({ length: await git.stashCount() }, (_, at) => String(at));
  for (const at of takes.includes('stashes') || !number ? all : all.filter((each) => each === number)) {
    const source = `stash@{${at}}`;
    for (const blob of await git.stashed(source)) listing.blobs.push({ ...cause, ...blob, git, source });
  }
}

async function listInCheckout(checkout: string, work: Work, listing: Listing): Promise<void> {
  const { takes, pathspecs, folder, cause } = work;
  const keeper = await listing.keeperOf(checkout, pathspecs, folder);
  if (!keeper) {
    // Git may refuse only these pathspecs, and then the agent's command fails too.
    if (pathspecs.length > 0 && (await listing.keeperOf(checkout))) return;
    if (!takes.some((each) => ON_DISK.includes(each))) return;
    // With no git to ask, everything is at risk. A pathspec may be no more than a branch's name, so that is a guess.
    const isOptional = cause.isOptional || pathspecs.some((pathspec) => pathspec !== '.');
    return listing.add(pathspecs.length > 0 ? folder : checkout, { ...cause, isOptional, sparesHistory: true });
  }
  if (takes.includes('changed') || takes.includes('staged')) await listTracked(work, keeper, listing);
  if (takes.includes('untracked') || takes.includes('ignored')) await listUntracked(work, keeper, listing);
  if (takes.includes('stash') || takes.includes('stashes')) await listStashed(work, keeper, listing);
  if (!takes.includes('submodules') && !(takes.includes('changed') && keeper.git.recursesByDefault)) return;
  for (const submodule of keeper.tracked.submodules) {
    if (!(await statsOf(path.join(submodule, '.git')))) continue;
    await listInCheckout(submodule, { takes, pathspecs: [], folder: submodule, cause }, listing);
  }
}

export async function listGitLoss({ effect, isOptional, ...loss }: GitLoss & Cause, listing: Listing): Promise<void> {
  const cause = { effect, isOptional };
  await listing.attempt(loss.folder, cause, async () => {
    const folder = isReadable(loss.folder) && (await realpath(loss.folder).catch(() => undefined));
    const checkout = folder && (await checkoutAround(folder));
    if (checkout) await listInCheckout(checkout, { ...loss, folder, cause }, listing);
  });
}
