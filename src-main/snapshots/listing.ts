// Gathers the files that a call would destroy and that neither git nor a build could bring back.
import { createHash } from 'node:crypto';
import { constants, createReadStream, type Stats } from 'node:fs';
import { lstat, readdir, readlink } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '../../src-shared/errors.ts';
import { isInside } from '../engine/index.ts';
import { isMissing } from './copy.ts';
import { type Blob, Git, type Tracked } from './git.ts';

const MAX_FILES = 20_000;
/** For all that is only saved if it is cheap. */
const MAX_OPTIONAL = { files: 500, bytes: 32 * 2 ** 20 };
const LOOKS_AT_ONCE = 32;
const SHA1_DIGITS = 40;

/** Names of files and folders, from `rules/losses.yaml`. */
export interface Rebuildable {
  rebuildable: readonly string[];
  usually_rebuildable: readonly string[];
}

/** Why something is looked at. */
export interface Cause {
  effect: number;
  isOptional?: boolean;
  /** Repositories among the folders are left alone, as `git clean` leaves them. */
  sparesRepositories?: boolean;
  /** Their files are lost, and their `.git` is not. */
  sparesHistory?: boolean;
}

/** A repository that will outlive the call, and what it tracks of the files in question. */
export interface Keeper {
  git: Git;
  tracked: Tracked;
}

export interface FoundFile extends Cause {
  path: string;
  stats: Stats;
  git?: Git;
}

export interface FoundBlob extends Cause, Blob {
  git: Git;
  source: string;
}

export interface LeftOut extends Cause {
  path: string;
  reason: string;
}

export const statsOf = (file: string): Promise<Stats | undefined> =>
  lstat(file).catch((error: unknown) => {
    // A name that is not valid UTF-8 has been misread, and is not really missing.
    if (file.includes('\ufffd')) throw new Error('a name in it is not valid UTF-8');
    if (!isMissing(error)) throw error;
    return undefined;
  });

/** The folders between `top` and a file, outermost first. */
export function foldersBetween(top: string, file: string): string[] {
  const folder = path.dirname(file);
  return folder.length > top.length ? [...foldersBetween(top, folder), folder] : [];
}

export async function inBatches<Item>(items: Iterable<Item>, look: (item: Item) => Promise<void>): Promise<void> {
  const all = [...items];
  for (let at = 0; at < all.length; at += LOOKS_AT_ONCE) await Promise.all(all.slice(at, at + LOOKS_AT_ONCE).map(look));
}

/** Whether git would put back these very bytes, with the usual mode. */
export async function isSameAs(blob: Blob | undefined, stats: Stats, signal: AbortSignal): Promise<boolean> {
  if (!blob || (blob.mode & constants.S_IFMT) !== (stats.mode & constants.S_IFMT)) return false;
  const hash = createHash(blob.id.length === SHA1_DIGITS ? 'sha1' : 'sha256').update(`blob ${stats.size}\0`);
  if (stats.isSymbolicLink()) return hash.update(await readlink(blob.path, 'buffer')).digest('hex') === blob.id;
  if (!hasModeOf(blob, stats)) return false;
  for await (const chunk of createReadStream(blob.path, { signal })) hash.update(chunk);
  return hash.digest('hex') === blob.id;
}

/** Whether the group may write depends on the user's umask, and Windows has no modes. */
const hasModeOf = ({ mode }: Blob, stats: Stats): boolean =>
  process.platform === 'win32' || stats.isSymbolicLink() || (stats.mode & 0o7757) === (mode & 0o777);

export class Listing {
  readonly files = new Map<string, FoundFile>();
  readonly blobs: FoundBlob[] = [];
  readonly leftOut: LeftOut[] = [];
  readonly names: Rebuildable;
  readonly signal: AbortSignal;
  /** Ember's own data, which holds the snapshots. */
  readonly #dataDir: string;
  readonly #gits = new Map<string, Promise<Git | undefined>>();
  readonly #tracked = new Map<string, Tracked>();
  readonly #trackedFolders = new WeakMap<Tracked, Set<string>>();
  readonly #optional = { files: 0, bytes: 0 };

  constructor(names: Rebuildable, dataDir: string, signal: AbortSignal) {
    this.names = names;
    this.#dataDir = dataDir;
    this.signal = signal;
  }

  gitOf(checkout: string): Promise<Git | undefined> {
    const git = this.#gits.get(checkout) ?? Git.open(checkout, this.signal);
    this.#gits.set(checkout, git);
    return git;
  }

  async keeperOf(checkout: string, pathspecs: string[] = [], folder?: string): Promise<Keeper | undefined> {
    const git = await this.gitOf(checkout);
    const key = JSON.stringify([checkout, pathspecs, pathspecs.length > 0 && folder]);
    const tracked = this.#tracked.get(key) ?? (await git?.tracked(pathspecs, folder));
    if (tracked) this.#tracked.set(key, tracked);
    return git && tracked && { git, tracked };
  }

  /** What cannot be looked at is left out with the reason, and the rest is still listed. */
  async attempt(file: string, cause: Cause, look: () => Promise<void>): Promise<void> {
    try {
      await look();
    } catch (error) {
      const reason = this.signal.aborted ? 'there was no time to look through it' : messageOf(error);
      this.leftOut.push({ ...cause, path: file, reason });
    }
  }

  /** Takes a file, or a folder with all that is in it. */
  async add(file: string, cause: Cause, keeper?: Keeper): Promise<void> {
    this.signal.throwIfAborted();
    const known = this.files.get(file);
    if ((known && (cause.isOptional || !known.isOptional)) || isInside(file, this.#dataDir)) return;
    if (cause.isOptional && this.#optional.files >= MAX_OPTIONAL.files)
      throw new Error('it has many files, and the call may not need them saved');
    if (this.files.size >= MAX_FILES) throw new Error(`it has more than ${MAX_FILES} files`);
    const stats = await statsOf(file);
    if (!stats) return;
    if (stats.isDirectory()) {
      const inner = await this.#causeWithin(file, cause, keeper);
      return this.#within(file, cause, inner, (each) => this.#addFolder(file, stats, each, keeper));
    }
    if (!stats.isFile() && !stats.isSymbolicLink()) return;
    const blob = keeper?.tracked.index.get(file);
    if (blob && keeper && !keeper.tracked.staged.has(file)) {
      const isSuspect = keeper.tracked.suspect.has(file);
      if (isSuspect ? await isSameAs(blob, stats, this.signal) : hasModeOf(blob, stats)) return;
    } else if (!blob && this.names.rebuildable.includes(path.basename(file))) return;
    this.#keep({ ...cause, path: file, stats, git: keeper?.git });
  }

  /** As `add`, for a path that may lie in something rebuildable. `above` are its folders, outermost first. */
  async addBelow(above: string[], file: string, outer: Cause, keeper?: Keeper): Promise<void> {
    let cause: Cause | undefined = outer;
    for (const folder of above) cause &&= await this.#causeWithin(folder, cause, keeper);
    await this.#within(file, outer, cause, (each) => this.add(file, each, keeper));
  }

  /** Giving up on a part that is optional must not end the listing of the rest. */
  async #within(
    file: string,
    outer: Cause,
    inner: Cause | undefined,
    look: (cause: Cause) => Promise<void>,
  ): Promise<void> {
    if (inner)
      await (inner.isOptional && !outer.isOptional ? this.attempt(file, inner, () => look(inner)) : look(inner));
  }

  /** How a folder's name changes the case for saving what is in it. Undefined if it can be rebuilt. */
  async #causeWithin(folder: string, cause: Cause, keeper?: Keeper): Promise<Cause | undefined> {
    const name = path.basename(folder);
    const isCertain = this.names.rebuildable.includes(name);
    if (!isCertain && !this.names.usually_rebuildable.includes(name)) return cause;
    if (keeper && this.#holdsTracked(folder, keeper.tracked)) return cause;
    if (!isCertain && keeper && !(await keeper.git.ignores(folder))) return { ...cause, isOptional: true };
    if (!this.leftOut.some((each) => each.path === folder))
      this.leftOut.push({ ...cause, isOptional: true, path: folder, reason: 'it can be rebuilt' });
    return undefined;
  }

  #keep(found: FoundFile): void {
    if (found.isOptional) {
      const size = found.stats.isFile() ? found.stats.size : 0;
      this.#optional.files++;
      if (this.#optional.bytes + size > MAX_OPTIONAL.bytes) {
        this.leftOut.push({ ...found, reason: 'it is large, and the call may not need it saved' });
        return;
      }
      this.#optional.bytes += size;
    }
    this.files.set(found.path, found);
  }

  #holdsTracked(folder: string, tracked: Tracked): boolean {
    let folders = this.#trackedFolders.get(tracked);
    if (!folders) {
      this.#trackedFolders.set(tracked, (folders = new Set()));
      for (const file of tracked.index.keys()) {
        for (let at = path.dirname(file); !folders.has(at); at = path.dirname(at)) folders.add(at);
      }
    }
    return folders.has(folder);
  }

  async #addFolder(folder: string, stats: Stats, cause: Cause, outerKeeper?: Keeper): Promise<void> {
    const entries = await readdir(folder, { withFileTypes: true });
    const dotGit = entries.find(({ name }) => name === '.git');
    let keeper = outerKeeper;
    if (dotGit && cause.sparesRepositories) return;
    if (dotGit) {
      // A repository that goes with its folder keeps nothing, unless a remote has it too. A worktree's lies elsewhere.
      const survives = !dotGit.isDirectory() || (await (await this.gitOf(folder))?.isPushed());
      keeper = survives ? await this.keeperOf(folder) : undefined;
    }
    if (!keeper || !this.#holdsTracked(folder, keeper.tracked)) this.#keep({ ...cause, path: folder, stats });
    const [folders, files] = [true, false].map((wanted) =>
      entries.filter((entry) => entry !== dotGit && entry.isDirectory() === wanted),
    );
    await inBatches(files ?? [], ({ name }) => this.add(path.join(folder, name), cause, keeper));
    for (const { name } of folders ?? []) await this.add(path.join(folder, name), cause, keeper);
    if (dotGit && !keeper && !cause.sparesHistory) await this.add(path.join(folder, '.git'), cause);
  }
}
