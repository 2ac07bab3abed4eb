// Tells which changes on the disk a session made, by what its calls wrote and by when they ran.
import { statSync } from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Facts, Subject } from '../engine/index.ts';
import type { Authorship } from '../snapshots/capture.ts';
import { timeOfEvent } from './recorder.ts';
import { isLocal, unlessUnreadable } from './repository.ts';

const MAX_FILES = 4096;
const MAX_RUNS = 1024;
/** The clock of a file system is coarser than the monitor's. */
const SLACK_MS = 20;

/** The time between a call and its result. It is open while no result has come. */
interface Span {
  from: number;
  to?: number;
}

/** When the files that a call edits were last changed. A file that it replaces keeps nothing of its past. */
export function modificationTimesOf({ facts: { effects = [] }, losses = [] }: Subject): Facts['modified_at'] {
  const times = effects.flatMap(({ kind, operands: [file] }, at): [string, number][] => {
    if (kind !== 'write' || !file || !isLocal(file.value) || losses.some(({ effect }) => effect === at)) return [];
    const stats = unlessUnreadable(() => statSync(file.value, { throwIfNoEntry: false }));
    return stats?.isFile() ? [[file.value, Math.floor(stats.mtimeMs)]] : [];
  });
  return times.length > 0 ? times : undefined;
}

/** It is a fold over the session's events, so a restart forgets nothing. */
export class SessionAuthorship implements Authorship {
  readonly #written = new LRUCache<string, Span>({ max: MAX_FILES });
  readonly #found = new LRUCache<string, number>({ max: MAX_FILES });
  /** By the call's event. A formatter or a generator changes files that its call does not name. */
  readonly #runs = new LRUCache<string, Span>({ max: MAX_RUNS });

  /** `call` is the call that a result answers. */
  absorb({ id, body, facts }: Subject, call: Subject | undefined): void {
    const answered = call && this.#runs.peek(call.id);
    if (answered) answered.to = timeOfEvent(id);
    if (body.kind !== 'tool_call') return;
    for (const [file, time] of facts.modified_at ?? []) {
      if (!this.made(path.normalize(file), time)) this.#found.set(path.normalize(file), time);
    }
    const acts = facts.effects?.filter(({ kind, traits }) => kind !== 'read' && !traits.includes('delegated')) ?? [];
    if (acts.length === 0) return;
    const span = { from: timeOfEvent(id) };
    this.#runs.set(id, span);
    for (const {
      kind,
      operands: [file],
    } of acts) {
      if (kind === 'write' && file) this.#written.set(path.normalize(file.value), span);
    }
  }

  made(file: string, modifiedAt?: number): boolean {
    const written = this.#written.peek(file);
    if (modifiedAt === undefined) return written !== undefined;
    const isDuring = ({ from, to = -Infinity }: Span): boolean =>
      modifiedAt >= from - SLACK_MS && modifiedAt <= to + SLACK_MS;
    // A gate may never be told of a result. Then the call counts for the files that it names, and for no others.
    return (written !== undefined && isDuring({ to: Infinity, ...written })) || this.#runs.values().some(isDuring);
  }

  foundAt(file: string): number | undefined {
    return this.#found.peek(file);
  }
}
