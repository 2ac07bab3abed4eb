import { Batch } from './batch.ts';
import { type Cursors, cursorsOf } from './cursors.ts';
import type { Database } from './database.ts';
import { EventLog } from './event-log.ts';
import { Queries } from './queries.ts';

/** The writer's view of the database. */
export interface Store {
  batch: Batch;
  log: EventLog;
  queries: Queries;
  cursors: Cursors;
}

export function storeOf(db: Database, onCommitted: (sessionIds: string[]) => void): Store {
  const batch = new Batch(db);
  return { batch, log: new EventLog(db, batch, onCommitted), queries: new Queries(db), cursors: cursorsOf(db, batch) };
}
