import { EventEmitter } from 'node:events';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import type { Database } from './database.ts';

const BATCH_MS = 100;

interface BatchEvents {
  /** The last chance to write into the batch. */
  closing: [];
  committed: [];
  /** The batch could not be written, so any copy of its contents in memory is now wrong. */
  failed: [error: unknown];
}

/** Gathers writes into one transaction for a moment. The connection's own reads see them at once. */
export class Batch extends EventEmitter<BatchEvents> {
  readonly #db: Database;
  #lastFailure: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(db: Database) {
    super();
    this.setMaxListeners(0);
    this.#db = db;
  }

  /** Whether the last batch was lost. */
  get isFailing(): boolean {
    return this.#lastFailure !== undefined;
  }

  /** Never throws: a failed write must not take a verdict down with it. */
  write(step: () => void): void {
    try {
      if (!this.#db.inTransaction) {
        if (this.#timer) throw new Error('SQLite rolled the batch back');
        this.#db.exec('BEGIN');
      }
      this.#timer ??= setTimeout(() => this.commit(), BATCH_MS);
      step();
    } catch (error) {
      this.#abandon(error);
    }
  }

  commit(): void {
    if (!this.#timer) return;
    this.#stopTimer();
    try {
      this.emit('closing');
      this.#db.exec('COMMIT');
    } catch (error) {
      this.#abandon(error);
      return;
    }
    this.#lastFailure = undefined;
    this.emit('committed');
  }

  /** For a person's decision, which must not seem to be saved when it is not. */
  commitOrThrow(): void {
    this.commit();
    if (this.#lastFailure) throw new UserError(`that could not be saved: ${this.#lastFailure}`);
  }

  #stopTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #abandon(error: unknown): void {
    this.#stopTimer();
    if (this.#db.inTransaction) this.#db.exec('ROLLBACK');
    this.#lastFailure = messageOf(error);
    this.emit('failed', error);
  }
}
