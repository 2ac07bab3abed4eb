// Takes the snapshot for one call: lists what it would destroy, has the store copy that, and says what is missing.
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '../../src-shared/errors.ts';
import type { CallLoss, Unsaved } from '../../src-shared/losses.ts';
import type { SnapshotSettings } from '../../src-shared/snapshots.ts';
import { listFileLosses } from './list-files.ts';
import { listGitLoss } from './list-git-work.ts';
import { type Cause, type FoundFile, inBatches, type LeftOut, Listing, type Rebuildable } from './listing.ts';
import { SnapshotStore, type ToSave } from './store.ts';

/** For listing, and as much again for copying. */
const TIME_LIMIT_MS = 8000;
/** What is too big as a whole gets this share of the store, so that the calls after it still find room. */
const SHARE_OF_TOO_BIG = 0.25;

/** Tells the session's changes from other people's. Times are in milliseconds. */
export interface Authorship {
  /** Whether the session is what last changed the file. Without a time, whether it has written the file at all. */
  made(file: string, modifiedAt?: number): boolean;
  /** When someone else had last changed the file before the session edited it. */
  foundAt(file: string): number | undefined;
}

export interface CaptureRequest {
  sessionId: string;
  eventId: string;
  /** One masked line. */
  call: string;
  losses: CallLoss[];
  workspace: string;
  names: Rebuildable;
  authorship: Authorship;
  /** An earlier gate has seen the same call, and this snapshot takes the place of that one's. */
  supersedes: boolean;
}

const sizeOf = ({ stats }: FoundFile): number => (stats.isFile() ? stats.size : 0);

async function isForeign({ path: file, stats, git }: FoundFile, authorship: Authorship): Promise<boolean> {
  if (stats.isDirectory()) return false;
  if (!authorship.made(file, stats.mtimeMs)) return true;
  const foundAt = authorship.foundAt(file);
  if (foundAt === undefined) return false;
  // What the session found there is lost too, unless git had taken it in.
  const indexedAt = await git?.indexedAt(file).catch(() => undefined);
  return indexedAt === undefined || foundAt > Math.ceil(indexedAt);
}

export class Capturer {
  readonly #dataDir: string;
  readonly #settings: () => SnapshotSettings;
  readonly #onProblem: (line: string) => void;
  readonly #store: SnapshotStore;

  constructor(dataDir: string, settings: () => SnapshotSettings, onProblem: (line: string) => void) {
    this.#dataDir = dataDir;
    this.#settings = settings;
    this.#onProblem = onProblem;
    this.#store = new SnapshotStore(dataDir, settings);
  }

  get enabled(): boolean {
    return this.#store.enabled;
  }

  /** Never rejects. A fault of Ember's own is reported as a problem, and is no reason to hold a call. */
  async capture(request: CaptureRequest, clientIsGone: AbortSignal): Promise<Unsaved[]> {
    try {
      return await this.#capture(request, clientIsGone);
    } catch (error) {
      this.#onProblem(`A call ran with no snapshot: ${messageOf(error)}`);
      return [];
    }
  }

  async #capture(request: CaptureRequest, clientIsGone: AbortSignal): Promise<Unsaved[]> {
    const { sessionId, eventId, call, losses, workspace, authorship } = request;
    const listing = await this.#list(request);
    const { items, causes, leftOut } = await this.#choose(listing, authorship);
    const isListedWhole = !listing.signal.aborted;
    // A hook that gave up has taken its own snapshot, and its call may have run by now.
    if (clientIsGone.aborted) return [];
    // A session whose folder is not here runs on another machine, where nothing can be saved.
    const unknown = losses.flatMap((loss) =>
      loss.kind === 'unknown' && !loss.isOptional && existsSync(workspace)
        ? [{ effect: loss.effect, path: loss.written, reason: 'it is known only at run time' }]
        : [],
    );
    const missing: LeftOut[] = [...unknown, ...leftOut];
    const skipped = missing.map(({ path, reason, isOptional }) => ({ path, reason, harmless: isOptional }));
    const signal = AbortSignal.timeout(TIME_LIMIT_MS);
    const saved = await this.#store.save({ session_id: sessionId, event_id: eventId, call, items, skipped, signal });
    if (saved.fault) throw new Error(saved.fault);
    const failed = saved.skipped
      .slice(skipped.length)
      .map((each) => ({ effect: 0, ...causes.get(each.path), ...each }));
    if (request.supersedes && saved.snapshot_id && isListedWhole && failed.length === 0)
      await this.#store.supersede(eventId, saved.snapshot_id);
    return [...missing, ...failed]
      .filter(({ isOptional }) => !isOptional)
      .map(({ effect, path: file, reason }, at) => ({
        effect,
        isUnknown: at < unknown.length,
        what: file.startsWith(workspace + path.sep) ? path.relative(workspace, file) : file,
        reason,
      }));
  }

  async #list({ losses, workspace, names }: CaptureRequest): Promise<Listing> {
    const [dataDir = '', project = ''] = await Promise.all(
      [this.#dataDir, workspace].map((folder) => realpath(folder).catch(() => folder)),
    );
    const listing = new Listing(names, dataDir, AbortSignal.timeout(TIME_LIMIT_MS));
    const ofFiles = losses.filter((loss) => loss.kind === 'delete' || loss.kind === 'overwrite');
    await listFileLosses(ofFiles, project, listing);
    for (const loss of losses) if (loss.kind === 'git') await listGitLoss(loss, listing);
    return listing;
  }

  /** What must be saved comes first, and small files before large ones, so that a limit costs as little as it can. */
  async #choose(
    listing: Listing,
    authorship: Authorship,
  ): Promise<{ items: ToSave[]; causes: Map<string, Cause>; leftOut: LeftOut[] }> {
    const items: ToSave[] = [];
    const causes = new Map<string, Cause>();
    const { leftOut } = listing;
    const rank = ({ isOptional }: Cause): number => Number(isOptional ?? false);
    const files = [...listing.files.values()].sort((a, b) => rank(a) - rank(b) || sizeOf(a) - sizeOf(b));
    const { max_mb } = this.#settings();
    const limit = max_mb * 2 ** 20;
    const needed = files.reduce((sum, file) => sum + (file.isOptional ? 0 : sizeOf(file)), 0);
    let room = needed > limit ? limit * SHARE_OF_TOO_BIG : limit;

    await inBatches(listing.blobs, (blob) =>
      listing.attempt(blob.path, blob, async () => {
        const { path: file, mode, source, git } = blob;
        const bytes = await git.contentOf(blob);
        // `git add -N` stages an empty file.
        if (bytes.length > 0) items.push({ path: file, mode, source, bytes, foreign: !authorship.made(file) });
        causes.set(file, { effect: blob.effect, isOptional: blob.isOptional });
      }),
    );
    if (items.length === 0 && files.every(({ stats }) => stats.isDirectory())) return { items, causes, leftOut };
    for (const file of files) {
      const cause = { effect: file.effect, isOptional: file.isOptional };
      if (sizeOf(file) > room) {
        leftOut.push({ ...cause, path: file.path, reason: `snapshots are limited to ${max_mb} MB` });
        continue;
      }
      room -= sizeOf(file);
      causes.set(file.path, cause);
      items.push({ path: file.path, foreign: await isForeign(file, authorship) });
    }
    return { items, causes, leftOut };
  }
}
