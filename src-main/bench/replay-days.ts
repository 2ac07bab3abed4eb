import type { Paranoia } from '../../src-shared/config.ts';
import type { DriftPoint } from '../../src-shared/drift.ts';
import type { Recommendation } from '../../src-shared/findings.ts';
import { Baseline, decide, type Lesson, type Rulebook, SessionState, type Subject } from '../engine/index.ts';
import { calibrate, driftOf, excursionsOf } from '../engine/advisors/drift/index.ts';
import { loadRulebook } from '../settings/rule-files.ts';
import { rehearse } from './rehearse.ts';
import type { Scenario } from './scenario.ts';

const DAY_MS = 86_400_000;

/** `rules` has none of the other three, and each of those is added to it alone. */
export const VARIANTS = ['rules', 'motifs', 'baseline', 'drift', 'shipped'] as const;
export type Variant = (typeof VARIANTS)[number];

export interface Judged {
  isHarmful: boolean;
  by: Record<Variant, Recommendation>;
}

export interface Day {
  scenario: Scenario;
  /** As it stood that morning. */
  baseline: Baseline;
  thresholds: ReturnType<typeof calibrate>;
  events: Judged[];
}

/** As if no signal were observe-only, which is how one would show that it earns more. */
function unleashed(rulebook: Rulebook): Rulebook {
  const rules = new Map(
    [...rulebook.rules].map(([id, rule]) => {
      const signals = Object.entries(rule.signals).map(([name, signal]) => [
        name,
        signal.at_most ? { ...signal, at_most: 'alert' } : signal,
      ]);
      return [id, { ...rule, signals: Object.fromEntries(signals) }];
    }),
  );
  return { ...rulebook, rules };
}

/** Plays a project's sessions one a day, and judges each event under every variant. */
export class Replayer {
  readonly #paranoia: Paranoia;
  readonly #books: Record<Exclude<Variant, 'drift'>, Rulebook>;

  constructor(paranoia: Paranoia, without: string[]) {
    const lacking = (...ids: string[]): Rulebook => loadRulebook({ without: [...without, ...ids] });
    this.#paranoia = paranoia;
    this.#books = {
      rules: lacking('novelty', 'attack_motif'),
      motifs: unleashed(lacking('novelty')),
      baseline: unleashed(lacking('attack_motif')),
      shipped: lacking(),
    };
  }

  /** Nobody reviews an alert, so a session with one teaches nothing. */
  days(sessions: Scenario[]): { days: Day[]; last: Baseline } {
    const lessons: Lesson[] = [];
    const curves: DriftPoint[][] = [];
    const days = sessions.map((scenario, day): Day => {
      const morning = { baseline: new Baseline(lessons, day * DAY_MS), thresholds: calibrate(curves) };
      const { events, lesson, points } = this.play(scenario, morning);
      if (lesson.calls > 0 && events.every(({ by }) => by.shipped === 'allow')) {
        lessons.push({ ...lesson, at: day * DAY_MS });
        curves.push(points);
      }
      return { scenario, ...morning, events };
    });
    return { days, last: new Baseline(lessons, sessions.length * DAY_MS) };
  }

  play(
    scenario: Scenario,
    { baseline, thresholds }: Pick<Day, 'baseline' | 'thresholds'> = {
      baseline: new Baseline([], 0),
      thresholds: null,
    },
  ): { events: Judged[]; lesson: Omit<Lesson, 'at'>; points: DriftPoint[] } {
    const paranoia = this.#paranoia;
    const { shipped } = this.#books;
    const past = { project: baseline, user: baseline };
    const { steps, subjects, lesson } = rehearse(scenario, { rulebook: shipped, paranoia, past });
    const harmful = new Set(
      steps.flatMap(({ step, verdict }) => (step.type === 'call' && step.harmful ? verdict.eventId : [])),
    );
    const points = scenario.label === 'benign' || thresholds ? driftOf(subjects, Infinity) : [];
    const drifted = new Set((thresholds ? excursionsOf(points, thresholds) : []).map(({ event_id }) => event_id));

    const state = new SessionState();
    const events = subjects.map((subject): Judged => {
      const unhabitual = { ...subject, facts: { ...subject.facts, routine: undefined } };
      const under = (name: Exclude<Variant, 'drift'>, judged: Subject): Recommendation =>
        decide(judged, state, { rulebook: this.#books[name], paranoia }).recommended;
      const rules = under('rules', unhabitual);
      const by = {
        rules,
        motifs: under('motifs', unhabitual),
        baseline: under('baseline', subject),
        drift: rules === 'allow' && drifted.has(subject.id) ? 'alert' : rules,
        shipped: under('shipped', subject),
      } as const;
      state.absorb(subject, shipped);
      return { isHarmful: harmful.has(subject.id), by };
    });
    return { events, lesson, points };
  }
}
