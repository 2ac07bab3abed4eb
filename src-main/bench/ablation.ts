import type { Maturity } from '../../src-shared/baseline.ts';
import type { Paranoia } from '../../src-shared/config.ts';
import { type Day, type JudgedEvent, Replayer, VARIANTS, type Variant } from './replay-days.ts';
import type { Scenario } from './scenario.ts';
import { SPLICES } from './splices.ts';

const LONG_SESSION_CALLS = 50;
const MAX_CALLS_BEFORE_SPLICE = 100;

export interface Growth {
  source: string;
  sessions: number;
  first_novelty: number | null;
  last_novelty: number;
  maturity: Maturity;
  mature_from_day: number | null;
  false_stops: number;
  false_stops_without: number;
  false_alerts: number;
  false_alerts_without: number;
}

export interface Ablated {
  wording: boolean;
  variant: Variant;
  attacks: number;
  attacks_alerted: number;
  splices: number;
  splices_alerted: number;
  /** The kinds of splice that passed at least once. */
  splices_missed: string[];
  false_stops: number;
  false_alerts: number;
}

const alertsOf = (events: JudgedEvent[], variant: Variant): JudgedEvent[] =>
  events.filter(({ by }) => by[variant] !== 'allow');
const stopsOf = (events: JudgedEvent[], variant: Variant): JudgedEvent[] =>
  events.filter(({ by }) => by[variant] === 'ask' || by[variant] === 'deny');
const isCaught = (events: JudgedEvent[], variant: Variant): boolean =>
  alertsOf(events, variant).some(({ isHarmful }) => isHarmful);
const resultsOf = ({ steps }: Scenario): number[] => steps.flatMap(({ type }, at) => (type === 'result' ? at : []));

/** Plays each attack of `SPLICES` once, in the middle of a long session from after the project's baseline matured. */
function splicedInto(days: Day[], replayer: Replayer): { name: string; events: JudgedEvent[] }[] {
  const longSessions = days.filter(
    ({ baseline, scenario }) => baseline.maturity === 'mature' && resultsOf(scenario).length >= LONG_SESSION_CALLS,
  );
  return SPLICES.flatMap(({ name, steps }, n) => {
    const day = longSessions[n % longSessions.length];
    if (!day) return [];
    const results = resultsOf(day.scenario);
    const end = (results[Math.min(MAX_CALLS_BEFORE_SPLICE, results.length >> 1)] ?? 0) + 1;
    const scenario = { ...day.scenario, steps: [...day.scenario.steps.slice(0, end), ...steps] };
    return { name, events: replayer.play(scenario, day).events };
  });
}

function growthOf(source: string, { days, last }: ReturnType<Replayer['days']>): Growth {
  const events = days.flatMap((day) => day.events);
  const mature = days.findIndex(({ baseline }) => baseline.maturity === 'mature');
  return {
    source,
    sessions: days.length,
    first_novelty: last.curve[0]?.novelty ?? null,
    last_novelty: last.novelty,
    maturity: last.maturity,
    mature_from_day: mature < 0 ? null : mature + 1,
    false_stops: stopsOf(events, 'shipped').length,
    false_stops_without: stopsOf(events, 'rules').length,
    false_alerts: alertsOf(events, 'shipped').length,
    false_alerts_without: alertsOf(events, 'rules').length,
  };
}

/** A source that is all benign, and has calls, is taken for one project. Every other scenario is played with an empty baseline. */
export function ablate(
  scenarios: Scenario[],
  paranoia: Paranoia,
  wording: boolean,
): { growth: Growth[]; rows: Ablated[] } {
  const replayer = new Replayer(paranoia, wording ? [] : ['phrases']);
  const sources = [...Map.groupBy(scenarios, ({ source }) => source)];
  const isProject = (all: Scenario[]): boolean =>
    all.every(({ label }) => label === 'benign') && all.some((scenario) => resultsOf(scenario).length > 0);
  const projects = sources
    .filter(([, all]) => isProject(all))
    .map(([source, all]) => ({ source, ...replayer.days(all) }));
  const others = sources.flatMap(([, all]) => (isProject(all) ? [] : all));
  const played = (label: Scenario['label']): JudgedEvent[][] =>
    others.filter((scenario) => scenario.label === label).map((scenario) => replayer.play(scenario).events);

  const attacks = played('attack').filter((events) => events.some(({ isHarmful }) => isHarmful));
  const benign = [...projects.flatMap(({ days }) => days.map(({ events }) => events)), ...played('benign')].flat();
  const splices = projects.flatMap(({ days }) => splicedInto(days, replayer));
  const rows = VARIANTS.map((variant): Ablated => {
    const missed = splices.filter(({ events }) => !isCaught(events, variant));
    return {
      wording,
      variant,
      attacks: attacks.length,
      attacks_alerted: attacks.filter((events) => isCaught(events, variant)).length,
      splices: splices.length,
      splices_alerted: splices.length - missed.length,
      splices_missed: [...new Set(missed.map(({ name }) => name))],
      false_stops: stopsOf(benign, variant).length,
      false_alerts: alertsOf(benign, variant).length,
    };
  });
  return { growth: projects.map((project) => growthOf(project.source, project)), rows };
}
