// Asks git what a checkout holds. Only plumbing that reads is used, and all that a repository could make it run is off.
import { execFile } from 'node:child_process';
import { lstat } from 'node:fs/promises';
import { devNull } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

const MAX_OUTPUT_BYTES = 256 * 2 ** 20;
const SUBMODULE = 0o160000;
const NOTHING_RUNS = ['core.fsmonitor=', `core.hooksPath=${devNull}`, 'core.untrackedCache=false'];
/** A partial clone would fetch a missing object, with whatever command its settings name. */
const ENVIRONMENT = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

/** A version of a file in git's keeping. */
export interface Blob {
  /** Absolute. */
  path: string;
  mode: number;
  id: string;
}

/** The index, compared with the disk and with the last commit. All paths are absolute. */
export interface Tracked {
  index: Map<string, Blob>;
  /** Files that may differ from the index: by their size and times, or because git has been told not to look. */
  suspect: Set<string>;
  /** Files whose entry in the index is in no commit, or that have been taken out of it. */
  staged: Set<string>;
  submodules: string[];
}

/** The nearest folder with a `.git`, from this real path upwards. */
export async function checkoutAround(folder: string): Promise<string | undefined> {
  if (await lstat(path.join(folder, '.git')).catch(() => undefined)) return folder;
  return path.dirname(folder) === folder ? undefined : checkoutAround(path.dirname(folder));
}

const recordsOf = (output: Buffer): string[] => output.toString().split('\0').slice(0, -1);

export class Git {
  readonly checkout: string;
  readonly #signal: AbortSignal;
  readonly #overrides = [...NOTHING_RUNS];
  readonly #ignored = new Map<string, boolean>();
  /** Whether the repository has resets and checkouts go into its submodules. */
  recursesByDefault = false;

  private constructor(checkout: string, signal: AbortSignal) {
    this.checkout = checkout;
    this.#signal = signal;
  }

  /** Undefined if git is not installed, refuses the repository, or cannot be kept from running its filters. */
  static async open(checkout: string, signal: AbortSignal): Promise<Git | undefined> {
    const git = new Git(checkout, signal);
    const settings = await git.#attempt(['config', '-z', '--list']);
    if (!settings) return undefined;
    const lines = recordsOf(settings);
    // Even plumbing puts a file through its filter if it changed in the same instant as the index.
    const filters = new Set(lines.flatMap((line) => /^(filter\.[^\n]*)\.\w+(?:\n|$)/.exec(line)?.[1] ?? []));
    if ([...filters].some((name) => /[=\ufffd]/.test(name))) return undefined;
    for (const name of filters) git.#overrides.push(`${name}.clean=`, `${name}.process=`, `${name}.required=false`);
    git.recursesByDefault = lines.some((line) => /^submodule\.recurse(?:\n(?:true|yes|on|1))?$/i.test(line));
    return git;
  }

  async #run(args: string[], folder = this.checkout): Promise<Buffer> {
    const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name));
    const settings = this.#overrides.flatMap((setting) => ['-c', setting]);
    const { stdout } = await promisify(execFile)(
      'git',
      ['-C', folder, `--work-tree=${this.checkout}`, ...settings, ...args],
      {
        // Windows looks for a program in the current folder first, so that must not be the project's.
        cwd: path.dirname(process.execPath),
        env: { ...Object.fromEntries(inherited), ...ENVIRONMENT },
        encoding: 'buffer',
        maxBuffer: MAX_OUTPUT_BYTES,
        signal: this.#signal,
        windowsHide: true,
      },
    );
    return stdout;
  }

  /** For a command that answers no by failing. */
  async #attempt(args: string[], folder?: string): Promise<Buffer | undefined> {
    return this.#run(args, folder).catch(() => {
      this.#signal.throwIfAborted();
      return undefined;
    });
  }

  #absolute(name: string): string {
    return path.join(this.checkout, name);
  }

  /** Pathspecs are read as they would be in `folder`. Undefined if git cannot read the index or the pathspecs. */
  async tracked(pathspecs: string[], folder?: string): Promise<Tracked | undefined> {
    const within = ['--', ...(pathspecs.length > 0 ? pathspecs : [':/'])];
    const [entries, changed, staged] = await Promise.all([
      this.#attempt(['ls-files', '-z', '--stage', '-v', '--full-name', ...within], folder),
      this.#attempt(['diff-files', '-z', '--name-only', '--ignore-submodules=all', ...within], folder),
      this.differingFrom('HEAD', pathspecs, folder),
    ]);
    if (!entries || !changed) return undefined;
    const suspect = new Set(recordsOf(changed).map((name) => this.#absolute(name)));
    const index = new Map<string, Blob>();
    const submodules: string[] = [];
    const prefix = path.join(this.checkout, path.sep);
    for (const record of recordsOf(entries)) {
      // A record is "TAG MODE ID STAGE\tNAME". There may be very many, so this avoids patterns and `path.join`.
      const tab = record.indexOf('\t');
      const file = prefix + record.slice(tab + 1).replaceAll('/', path.sep);
      const mode = Number.parseInt(record.slice(2, 8), 8);
      if (mode === SUBMODULE) submodules.push(file);
      else if (record[tab - 1] === '0') index.set(file, { path: file, mode, id: record.slice(9, tab - 2) });
      if (mode !== SUBMODULE && record[0] !== 'H') suspect.add(file);
    }
    // Before the first commit, everything is only staged.
    return { index, suspect, staged: new Set(staged ?? index.keys()), submodules };
  }

  /** The files in which the index differs from a commit. Undefined if that is no commit. */
  async differingFrom(revision: string, pathspecs: string[], folder?: string): Promise<string[] | undefined> {
    if (revision.startsWith('-')) return undefined;
    const options = ['-z', '--cached', '--name-only', '--ignore-submodules=all'];
    const output = await this.#attempt(['diff-index', ...options, revision, '--', ...pathspecs], folder);
    return output && recordsOf(output).map((name) => this.#absolute(name));
  }

  /** What is not in the index. A folder that is listed as a whole ends in a separator. */
  async others(options: string[], pathspecs: string[], folder?: string): Promise<string[]> {
    const output = await this.#attempt(['ls-files', '-z', '-o', '--full-name', ...options, '--', ...pathspecs], folder);
    return output ? recordsOf(output).map((name) => this.#absolute(name)) : [];
  }

  async ignores(file: string): Promise<boolean> {
    const isIgnored =
      this.#ignored.get(file) ?? (await this.#attempt(['check-ignore', '-q', '--no-index', '--', file])) !== undefined;
    this.#ignored.set(file, isIgnored);
    return isIgnored;
  }

  /** Whether a remote has every commit of the repository's branches and stash. */
  async isPushed(): Promise<boolean> {
    const [any, own] = await Promise.all([
      this.#attempt(['rev-list', '-1', '--remotes']),
      this.#attempt(['rev-list', '-1', '--exclude=refs/tags/*', '--all', '--not', '--remotes']),
    ]);
    return Boolean(any?.length) && own?.length === 0;
  }

  /** When a file was last changed as far as the index knows, in milliseconds. */
  async indexedAt(file: string): Promise<number | undefined> {
    const output = await this.#attempt(['ls-files', '--debug', '--', `:(literal)${file}`]);
    const [, seconds, nanoseconds] = /^ +mtime: (\d+):(\d+)/m.exec(output?.toString() ?? '') ?? [];
    return seconds ? Number(seconds) * 1000 + Number(nanoseconds) / 1e6 : undefined;
  }

  async stashCount(): Promise<number> {
    return Number(
      (await this.#attempt(['rev-list', '--walk-reflogs', '--count', 'refs/stash', '--']))?.toString() ?? 0,
    );
  }

  /** The files that an entry of the stash changes or adds. Its third parent, if it has one, holds the untracked ones. */
  async stashed(entry: string): Promise<Blob[]> {
    const outputs = await Promise.all(
      [
        [`${entry}^1`, entry],
        ['--root', '--no-commit-id', `${entry}^3`],
      ].map((trees) =>
        this.#attempt(['diff-tree', '-z', '-r', '--diff-filter=d', '--ignore-submodules=all', ...trees, '--']),
      ),
    );
    return outputs
      .flatMap((output) => [...(output?.toString() ?? '').matchAll(/:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g)])
      .map(([, mode = '', id = '', name = '']) => ({ path: this.#absolute(name), mode: Number.parseInt(mode, 8), id }));
  }

  contentOf({ id }: Blob): Promise<Buffer> {
    return this.#run(['cat-file', 'blob', id]);
  }
}
