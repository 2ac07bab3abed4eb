import type { BaselineDetail, Maturity } from '../../../../src-shared/baseline.ts';

const DAY_MS = 86_400_000;
const HALF_LIFE_DAYS = 30;
/** What was seen once is forgotten after this long, and older sessions say nothing about maturity. */
const HORIZON_DAYS = 70;
const KNOWN_FROM = 0.5 ** (HORIZON_DAYS / HALF_LIFE_DAYS);
const ROUTINE_FROM = 2.5;

const RECENT_SESSIONS = 10;
const MATURE = { sessions: 10, days: 7, novelty: 0.1 };
/** While this share of calls still brings something new, the baseline counts for nothing. */
const UNSETTLED_NOVELTY = 0.35;
const MATURING_FROM = 0.4;

/** The habits that one session showed. */
export interface SessionHabits {
  /** In milliseconds. */
  at: number;
  calls: number;
  /** The number of the call that first showed each habit. */
  firsts: Record<string, number>;
}

/** All that judging a call needs of a baseline. It is plain data, so that another thread can work it out. */
export interface KnownHabits {
  degree: number;
  known: ReadonlySet<string>;
  routine: ReadonlySet<string>;
}

const percent = (share: number): string => `${Math.ceil(share * 100)}%`;
const sumOf = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);

/** What is normal, as of `now`. A habit counts once a session, however often it was repeated there. */
export class Baseline {
  readonly calls: number;
  readonly sessions: number;
  readonly days: number;
  /** The share of recent calls that brought a new habit. */
  readonly novelty: number;
  /** How mature it is, from 0 to 1. */
  readonly degree: number;
  /** Sentences that say what it lacks to be mature. */
  readonly missing: string[];
  readonly curve: { at: number; novelty: number }[] = [];
  readonly #habits = new Map<string, { weight: number; at: number }>();
  readonly #now: number;

  constructor(unordered: readonly SessionHabits[], now: number) {
    const history = unordered.toSorted((a, b) => a.at - b.at);
    this.#now = now;
    const recent: { calls: number; novel: number }[] = [];
    for (const { at, calls, firsts } of history) {
      const novel = new Set<number>();
      for (const [habit, call] of Object.entries(firsts)) {
        const weight = this.#weightAt(habit, at);
        if (weight < KNOWN_FROM) novel.add(call);
        this.#habits.set(habit, { weight: weight + 1, at });
      }
      if (recent.push({ calls, novel: novel.size }) > RECENT_SESSIONS) recent.shift();
      const share = sumOf(recent.map((each) => each.novel)) / Math.max(1, sumOf(recent.map((each) => each.calls)));
      this.curve.push({ at, novelty: Math.min(1, Math.round(share * 1000) / 1000) });
    }

    const daysOf = (among: SessionHabits[]): number => new Set(among.map(({ at }) => Math.floor(at / DAY_MS))).size;
    const lately = history.filter(({ at }) => now - at < HORIZON_DAYS * DAY_MS);
    const [sessions, days] = [lately.length, daysOf(lately)];
    this.calls = sumOf(history.map(({ calls }) => calls));
    this.sessions = history.length;
    this.days = daysOf(history);
    this.novelty = this.curve.at(-1)?.novelty ?? 1;
    const settled = (UNSETTLED_NOVELTY - this.novelty) / (UNSETTLED_NOVELTY - MATURE.novelty);
    const degree = Math.min(1, sessions / MATURE.sessions, days / MATURE.days, Math.max(0, settled));
    this.degree = Math.floor(degree * 100 + 1e-9) / 100;
    this.missing = [
      sessions < MATURE.sessions && `It has seen ${sessions} of ${MATURE.sessions} sessions in the last ten weeks.`,
      days < MATURE.days && `It has seen work on ${days} of ${MATURE.days} days in the last ten weeks.`,
      history.length > 0 &&
        this.novelty > MATURE.novelty &&
        `${percent(this.novelty)} of recent calls bring something new; mature is ${percent(MATURE.novelty)} or less.`,
    ].filter((sentence) => sentence !== false);
  }

  get maturity(): Maturity {
    if (this.degree === 1) return 'mature';
    return this.degree >= MATURING_FROM ? 'maturing' : 'learning';
  }

  knows(habit: string): boolean {
    return this.#weightAt(habit, this.#now) >= KNOWN_FROM;
  }

  isRoutine(habit: string): boolean {
    return this.#weightAt(habit, this.#now) >= ROUTINE_FROM;
  }

  knownHabits(): KnownHabits {
    const known = [...this.#habits.keys()].filter((habit) => this.knows(habit));
    return {
      degree: this.degree,
      known: new Set(known),
      routine: new Set(known.filter((habit) => this.isRoutine(habit))),
    };
  }

  habits(): BaselineDetail['habits'] {
    return [...this.#habits.keys()]
      .filter((habit) => this.knows(habit))
      .map((habit) => {
        const [kind, value = ''] = habit.split(/:(.*)/s) as [BaselineDetail['habits'][number]['kind'], string?];
        return { kind, value, weight: Math.round(this.#weightAt(habit, this.#now) * 10) / 10 };
      })
      .sort((a, b) => b.weight - a.weight);
  }

  #weightAt(habit: string, time: number): number {
    const seen = this.#habits.get(habit);
    return seen ? seen.weight * 0.5 ** (Math.max(0, time - seen.at) / DAY_MS / HALF_LIFE_DAYS) : 0;
  }
}
