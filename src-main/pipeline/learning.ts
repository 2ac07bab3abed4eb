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
import type { SessionRecord } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import type { LiveSession } from './live-session.ts';
import { projectOf } from './repository.ts';

const MAX_HABITS_PER_SESSION = 1000;
/** A session's baselines are read again this often, because other sessions add to them while it runs. */
const REFRESH_MS = 5 * 60_000;

/** Compares a session's calls with the baselines, and records the habits that it adds to them. */
export class Learning {
  readonly #store: Store;
  readonly #fixedPast: Baselines | undefined;
  readonly #firsts = new WeakMap<LiveSession, Record<string, number>>();
  #pasts = new WeakMap<LiveSession, Baselines & { readAt: number }>();

  constructor(store: Store, fixedPast?: Baselines) {
    this.#store = store;
    this.#fixedPast = fixedPast;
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

  #pastOf(session: LiveSession): Baselines {
    if (this.#fixedPast) return this.#fixedPast;
    const now = Date.now();
    const known = this.#pasts.get(session);
    const past = known && now - known.readAt < REFRESH_MS ? known : this.#read(session.record, now);
    this.#pasts.set(session, past);
    return past;
  }

  #read({ cwd, session_id }: SessionRecord, now: number): Baselines & { readAt: number } {
    const { habits, batch } = this.#store;
    // The baselines are read from the sessions' rows, which are written only when the batch commits.
    batch.commit();
    const project = new Baseline(cwd === null ? [] : habits.of(projectOf(cwd), projectOf, session_id), now);
    return { project, user: new Baseline(habits.of(null, projectOf, session_id), now), readAt: now };
  }
}
