/** Where a call runs. These are facts of the session, not of the machine that the monitor is on. */
export interface Place {
  platform: 'posix' | 'windows';
  home: string;
  /** The first directory that the session reported, or null when it never did. */
  workspace: string | null;
  /** The repository's other checkouts, which count as the workspace too. */
  worktrees?: readonly string[];
  /** The checkout that holds the repository itself, and so cannot be removed like the others. */
  mainCheckout?: string;
  cwd: string;
  /** Follows symbolic links as far as the path exists. */
  followLinks(path: string): string;
  /** The key of the cache of classified paths. Places that differ only in `cwd` share it. */
  family?: object;
}

/** The place for the reading of one event, which names the same paths many times and need ask the disk only once. */
export function withLinksFollowedOnce(place: Place): Place {
  const targets = new Map<string, string>();
  function followLinks(path: string): string {
    const target = targets.get(path) ?? place.followLinks(path);
    targets.set(path, target);
    return target;
  }
  return { ...place, family: place.family ?? place, followLinks };
}
