// What a call would destroy on this machine. Paths are absolute and unmasked, so a loss is never stored.

/**
 * - `changed`: tracked files that differ from the index.
 * - `staged`: what is in the index and in no commit.
 * - `untracked`, `ignored`: such files, in folders that git tracks.
 * - `folders`: those two reach into untracked folders as well.
 * - `repositories`: and into repositories among them.
 * - `submodules`: the same is lost in each submodule.
 * - `stash`, `stashes`: one entry of the stash, or all.
 */
export const GIT_WORK = [
  'changed',
  'staged',
  'untracked',
  'ignored',
  'folders',
  'repositories',
  'submodules',
  'stash',
  'stashes',
] as const;
export type GitWork = (typeof GIT_WORK)[number];

interface AnyLoss {
  /** It is a guess, or scratch work. It is saved if that is cheap, and nobody is asked if it is not. */
  isOptional?: boolean;
}

export interface Deletion extends AnyLoss {
  kind: 'delete';
  /** May be a glob. Its last part is not followed if it is a link. */
  path: string;
  isRecursive: boolean;
}

export interface Overwriting extends AnyLoss {
  kind: 'overwrite';
  path: string;
  /** What is copied or moved there, as paths or globs. If `path` is a folder, their namesakes in it are lost. */
  sources?: string[];
  isMove?: boolean;
}

export interface GitLoss extends AnyLoss {
  kind: 'git';
  /** Where git runs. */
  folder: string;
  takes: GitWork[];
  /** Empty for the whole checkout. */
  pathspecs: string[];
  /** Patterns of files that are spared. */
  spares?: string[];
  /** The commit whose files are put in place, or the entry of the stash. It may turn out to be a path. */
  revision?: string;
}

/** A folder is wiped, and which one is known only at run time. */
export interface UnknownLoss extends AnyLoss {
  kind: 'unknown';
  written: string;
}

export type Loss = Deletion | Overwriting | GitLoss | UnknownLoss;

/** A loss, with the index of the effect that causes it. */
export type CallLoss = Loss & { effect: number };

/** Something that a call would destroy and that could not be saved. */
export interface Unsaved {
  effect: number;
  isUnknown: boolean;
  /** A path, or the target as the call wrote it. */
  what: string;
  /** Completes "It was not saved because…". */
  reason: string;
}
