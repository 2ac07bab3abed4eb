import type { Allowance, Honeytoken, ScopedSettings } from '../../src-shared/decisions.ts';
import type { ObservedBody } from '../../src-shared/events.ts';
import type { Pin } from '../engine/index.ts';
import { Batch } from './batch.ts';
import { CachedValues } from './cached-values.ts';
import type { Cursor, Cursors } from './cursors.ts';
import type { Database } from './database.ts';
import { EventLog } from './event-log.ts';
import { type KeyValues, keyValuesOf } from './key-values.ts';
import { LearnedHabits } from './learned-habits.ts';
import { Queries } from './queries.ts';

/** The writer's view of the database. */
export interface Store {
  batch: Batch;
  log: EventLog;
  queries: Queries;
  cursors: Cursors;
  /** Maps another observer's id for a session to the id under which it is logged. */
  aliases: KeyValues<string>;
  /** The last masked body seen under each `Observation.pin`. */
  pins: KeyValues<ObservedBody>;
  /** The tools of configured servers, as they were last offered. */
  toolPins: KeyValues<Pin>;
  allowances: CachedValues<Allowance>;
  /** Settings narrower than the user's, by `scopeKey`. */
  scopes: CachedValues<ScopedSettings>;
  honeytokens: CachedValues<Honeytoken & { prints: number[]; digest: string }>;
  /** By session: each habit that it showed, with the number of the call that first showed it. */
  firsts: KeyValues<Record<string, number>>;
  habits: LearnedHabits;
  /** By session: its repository's root, where it ran in a subfolder or a worktree. */
  projects: KeyValues<string>;
  /** When things that happen once were done. */
  milestones: KeyValues<string>;
}

export function storeOf(db: Database, onCommitted: (sessionIds: string[]) => void): Store {
  const batch = new Batch(db);
  const cursors = keyValuesOf<Cursor>(db, batch, 'cursors');
  return {
    batch,
    log: new EventLog(db, batch, onCommitted),
    queries: new Queries(db),
    // A cursor moves with every line, so it is written only when the batch commits.
    cursors: { ...cursors, set: (file, cursor) => cursors.setAtCommit(file, cursor) },
    aliases: keyValuesOf(db, batch, 'aliases'),
    pins: keyValuesOf(db, batch, 'pins'),
    toolPins: keyValuesOf(db, batch, 'tool_pins'),
    allowances: new CachedValues(db, batch, 'allowances'),
    scopes: new CachedValues(db, batch, 'scopes'),
    honeytokens: new CachedValues(db, batch, 'honeytokens'),
    firsts: keyValuesOf(db, batch, 'lessons'),
    habits: new LearnedHabits(db),
    projects: keyValuesOf(db, batch, 'projects'),
    milestones: keyValuesOf(db, batch, 'milestones'),
  };
}
