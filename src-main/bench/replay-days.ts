import type { Paranoia } from '../../src-shared/config.ts';
import type { DriftPoint } from '../../src-shared/drift.ts';
import type { Recommendation } from '../../src-shared/findings.ts';
import { Baseline, decide, type SessionHabits, type Rulebook, SessionState, type Subject } from '../engine/index.ts';
import { calibrate, driftOf, excursionsOf } from '../engine/advisors/drift/index.ts';
import { loadRulebook } from '../settings/rule-files.ts';
import { rehearse } from './rehearse.ts';
import type { Scenario } from './scenario.ts';

const DAY_MS = 86_400_000;

/** The rules alone; the rules with only motifs, only the baseline or only drift added; and Ember as it is shipped. */
export const VARIANTS = ['rules', 'motifs', 'baseline', 'drift', 'shipped'] as const;
export type Variant = (typeof VARIANTS)[number];

export interface JudgedEvent {
  isHarmful: boolean;
  by: Record<Variant, Recommendation>;
}

export interface Day {
  scenario: Scenario;
  /** What had been learned before this session began. */
  baseline: Baseline;
  thresholds: ReturnType<typeof calibrate>;
  events: JudgedEvent[];
}

/** Lets the observe-only signals raise alerts, to measure what they would catch and cost. */
function withEverySignalAlerting(rulebook: Rulebook): Rulebook {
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
  readonly #rulebooks: Record<Exclude<Variant, 'drift'>, Rulebook>;

  constructor(paranoia: Paranoia, without: string[]) {
    const lacking = (...ids: string[]): Rulebook => loadRulebook({ without: [...without, ...ids] });
    this.#paranoia = paranoia;
    this.#rulebooks = {
      rules: lacking('novelty', 'attack_motif'),
      motifs: withEverySignalAlerting(lacking('novelty')),
      baseline: withEverySignalAlerting(lacking('attack_motif')),
      shipped: lacking(),
    };
  }

  /** Nobody reviews alerts here, so the baseline learns only from the sessions that raised none. */
  days(sessions: Scenario[]): { days: Day[]; last: Baseline } {
    const lessons: SessionHabits[] = [];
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
  ): { events: JudgedEvent[]; lesson: Omit<SessionHabits, 'at'>; points: DriftPoint[] } {
    const paranoia = this.#paranoia;
    const { shipped } = this.#rulebooks;
    const past = { project: baseline.knownHabits(), user: baseline.knownHabits() };
    const { steps, subjects, lesson } = rehearse(scenario, { rulebook: shipped, paranoia, past });
    const harmful = new Set(
      steps.flatMap(({ step, verdict }) => (step.type === 'call' && step.harmful ? verdict.eventId : [])),
    );
    const points = scenario.label === 'benign' || thresholds ? driftOf(subjects, Infinity) : [];
    const drifted = new Set((thresholds ? excursionsOf(points, thresholds) : []).map(({ event_id }) => event_id));

    const state = new SessionState();
    const events = subjects.map((subject): JudgedEvent => {
      const withoutHabits = { ...subject, facts: { ...subject.facts, routine: undefined } };
      const under = (name: Exclude<Variant, 'drift'>, judged: Subject): Recommendation =>
        decide(judged, state, { rulebook: this.#rulebooks[name], paranoia }).recommended;
      const rules = under('rules', withoutHabits);
      const by = {
        rules,
        motifs: under('motifs', withoutHabits),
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
