import {
  Baseline,
  type CallSubject,
  familiarityOf,
  type HabitUse,
  type Baselines,
  type Place,
  habitsOf,
  learnableHabits,
} from '../engine/index.ts';
import type { LearnedHabits } from '../store/learned-habits.ts';
import type { SessionRecord } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import type { LiveSession } from './live-session.ts';
import { projectOf } from './repository.ts';

const MAX_HABITS_PER_SESSION = 1000;
/** A session's baselines are read again this often, because other sessions add to them while it runs. */
const REFRESH_MS = 5 * 60_000;

/** With fewer sessions than this in the log, reading the baselines takes less time than starting a worker. */
const MANY_SESSIONS = 20;

export type Learner = Pick<SessionRecord, 'cwd' | 'session_id'>;

/** The baselines that a session's calls are compared with. They leave that session out. */
export function readBaselines(habits: LearnedHabits, { cwd, session_id }: Learner): Baselines {
  const now = Date.now();
  const project = new Baseline(cwd === null ? [] : habits.of(projectOf(cwd), projectOf, session_id), now);
  const user = new Baseline(habits.of(null, projectOf, session_id), now);
  return { project: project.knownHabits(), user: user.knownHabits() };
}

export interface LearningOptions {
  /** Baselines to use in place of those in the store. */
  past?: Baselines;
  /** Has a worker do what `readBaselines` does. */
  readBaselinesInWorker?: (learner: Learner) => Promise<Baselines>;
}

/** Compares a session's calls with the baselines, and records the habits that it adds to them. */
export class Learning {
  readonly #store: Store;
  readonly #options: LearningOptions;
  readonly #firsts = new WeakMap<LiveSession, Record<string, number>>();
  #pasts = new WeakMap<LiveSession, Baselines & { readAt: number }>();
  #loads = new WeakMap<LiveSession, Promise<void>>();

  constructor(store: Store, options: LearningOptions) {
    this.#store = store;
    this.#options = options;
  }

  /**
   * Has a worker read the session's baselines ahead of its calls, if they are too slow to read on this thread. Undefined
   * when there is nothing to wait for. If the worker fails, `compare` reads them.
   */
  loadBaselines(session: LiveSession): Promise<void> | undefined {
    if (this.#options.past || this.#pasts.has(session)) return undefined;
    if (!this.#loads.has(session) && this.#isSlowToRead()) this.#loads.set(session, this.#readInWorker(session));
    return this.#loads.get(session);
  }

  /**
   * Lists the call's habits, and adds to its facts how familiar they are. An imported call is only learned from, and
   * not compared.
   */
  compare(call: CallSubject, session: LiveSession, place: Place, isImported: boolean): HabitUse[] {
    const uses = habitsOf(call, session.state.trajectory.recent.at(-1)?.facts, place);
    const firsts = this.#firstsOf(session);
    if (!isImported) Object.assign(call.facts, familiarityOf(call.facts, uses, this.#pastOf(session), firsts));
    return uses;
  }

  learn(call: CallSubject, uses: HabitUse[], session: LiveSession): void {
    const firsts = this.#firstsOf(session);
    const news = learnableHabits(call.facts, uses).filter(({ habit }) => !Object.hasOwn(firsts, habit));
    if (news.length === 0 || Object.keys(firsts).length >= MAX_HABITS_PER_SESSION) return;
    for (const { habit } of news) firsts[habit] = session.record.coverage.calls;
    this.#store.firsts.setAtCommit(session.record.session_id, firsts);
  }

  /** Drops the cached baselines, after one has been reset. */
  reread(): void {
    this.#pasts = new WeakMap();
    this.#loads = new WeakMap();
  }

  #firstsOf(session: LiveSession): Record<string, number> {
    const { session_id, cwd } = session.record;
    const known = this.#firsts.get(session) ?? this.#store.firsts.get(session_id);
    const firsts = known ?? {};
    // A session with no new habits still counts as one of its project's sessions.
    if (!known) this.#store.firsts.set(session_id, firsts);
    if (!known && cwd !== null && projectOf(cwd) !== cwd) this.#store.projects.set(session_id, projectOf(cwd));
    this.#firsts.set(session, firsts);
    return firsts;
  }

  /** A worker may have learned more of the session than memory has. */
  forget(session: LiveSession): void {
    this.#firsts.delete(session);
  }

  #pastOf(session: LiveSession): Baselines {
    if (this.#options.past) return this.#options.past;
    const known = this.#pasts.get(session);
    if (known && Date.now() - known.readAt < REFRESH_MS) return known;
    if (known && this.#isSlowToRead()) {
      // The older ones serve until the worker is done.
      known.readAt = Date.now();
      void this.#readInWorker(session);
      return known;
    }
    // The baselines are read from the sessions' rows, which are written only when the batch commits.
    this.#store.batch.commit();
    const past = { ...readBaselines(this.#store.habits, session.record), readAt: Date.now() };
    this.#pasts.set(session, past);
    return past;
  }

  #isSlowToRead(): boolean {
    return this.#options.readBaselinesInWorker !== undefined && this.#store.queries.hasSessions(MANY_SESSIONS);
  }

  async #readInWorker(session: LiveSession): Promise<void> {
    const { cwd, session_id } = session.record;
    // If a baseline is reset meanwhile, this result goes into a map that is no longer used.
    const pasts = this.#pasts;
    this.#store.batch.commit();
    const past = await this.#options.readBaselinesInWorker?.({ cwd, session_id }).catch(() => undefined);
    if (past) pasts.set(session, { ...past, readAt: Date.now() });
  }
}
