import { hash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import { codeOf, messageOf } from '../../../src-shared/errors.ts';
import type { Intake, Stage } from '../../../src-shared/observations.ts';
import type { TranscriptFormat } from '../../agents/transcript-format.ts';
import type { Cursors } from '../../store/cursors.ts';
import { Feed, type FeedOptions } from './feed.ts';
import { readLines } from './lines.ts';

/**
 * A file is identified by its inode and this many of its first bytes, since inodes are reused and files are rewritten.
 */
const HEAD_BYTES = 1024;
/** After this much of one file, the others get a turn. */
const TURN_BYTES = 4 * 1024 * 1024;
/** How long closing waits for a backlog. What is left is read at the next start. */
const DRAIN_MS = 3000;

export interface FollowOptions extends Pick<FeedOptions, 'wasDeleted'> {
  home: string;
  intake: Intake;
  cursors: Pick<Cursors, 'get' | 'set'>;
  onProblem(line: string): void;
}

/** Reads what was added to transcripts since their cursors, one file at a time. */
export class Follower {
  readonly #format: TranscriptFormat;
  readonly #options: FollowOptions;
  readonly #startedAt: number;
  readonly #waiting = new Set<string>();
  readonly #feeds = new LRUCache<string, Feed>({ max: 256 });
  #working: Promise<void> | undefined;
  #deadline = Infinity;

  constructor(format: TranscriptFormat, options: FollowOptions, startedAt: number) {
    this.#format = format;
    this.#options = options;
    this.#startedAt = startedAt;
  }

  follow(file: string): void {
    this.#waiting.add(file);
    this.#working ??= Promise.resolve().then(() => this.#work());
  }

  /** Resolves when the file has been read to its end. Files that change meanwhile still get their turns. */
  async read(file: string): Promise<void> {
    this.follow(file);
    await this.#working;
  }

  async drain(): Promise<void> {
    this.#deadline = performance.now() + DRAIN_MS;
    await this.#working;
  }

  async #work(): Promise<void> {
    for (const file of this.#waiting) {
      if (performance.now() > this.#deadline) break;
      this.#waiting.delete(file);
      try {
        await this.#readNew(file);
      } catch (error) {
        if (codeOf(error) !== 'ENOENT') this.#options.onProblem(`cannot read ${file}: ${messageOf(error)}`);
      }
    }
    this.#working = undefined;
  }

  async #readNew(file: string): Promise<void> {
    const { cursors } = this.#options;
    const handle = await open(file);
    try {
      const { size, ino } = await handle.stat();
      const { buffer: head } = await handle.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
      const identityAt = (offset: number): string => `${ino}:${hash('sha256', head.subarray(0, offset), 'base64url')}`;
      const wholeIdentity = identityAt(HEAD_BYTES);
      const cursor = cursors.get(file);
      const start =
        cursor && cursor.offset <= size && cursor.identity === identityAt(cursor.offset) ? cursor.offset : 0;
      if (start === size) return;
      const feed = (start > 0 && this.#feeds.get(file)) || this.#openFeed(file);
      const brokenBefore = feed.brokenLines;

      for await (const line of readLines(handle, start, size)) {
        if (!line.isComplete) break;
        feed.push(line);
        const identity = line.end < HEAD_BYTES ? identityAt(line.end) : wholeIdentity;
        cursors.set(file, { offset: line.end, identity });
        if (line.end - start > TURN_BYTES) {
          this.#waiting.add(file);
          break;
        }
      }
      feed.flush();
      const broken = feed.brokenLines - brokenBefore;
      if (broken > 0) this.#options.onProblem(`skipped ${broken} unreadable line${broken > 1 ? 's' : ''} in ${file}`);
    } finally {
      await handle.close();
    }
  }

  #openFeed(file: string): Feed {
    const { intake, home, wasDeleted } = this.#options;
    const stageOf = (timestamp: string | undefined): Stage =>
      timestamp !== undefined && Date.parse(timestamp) < this.#startedAt ? 'imported' : 'past';
    const feed = new Feed({ reader: this.#format.open(file), intake, home, stageOf, wasDeleted });
    this.#feeds.set(file, feed);
    return feed;
  }
}
