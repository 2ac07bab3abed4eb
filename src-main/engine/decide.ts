import type { Paranoia } from '../../src-shared/config.ts';
import type { Finding, Recommendation, Signal } from '../../src-shared/findings.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { Evidence } from './detectors/detector.ts';
import { DETECTORS } from './detectors/index.ts';
import type { Subject } from './facts.ts';
import type { Rulebook } from './rules/rulebook.ts';
import { recommendationOf, rounded, severityOf, totalOf } from './scoring.ts';
import type { SessionState } from './session-state.ts';

export interface DecisionSettings {
  rulebook: Rulebook;
  paranoia: Paranoia;
}

/** A finding before policy has acted on it. */
export type Conclusion = Omit<Finding, 'finding_id' | 'action'>;

export interface Judgement {
  score: number;
  recommended: Recommendation;
  /** One for each rule that fired. The first leads: it has the whole score and every signal. */
  conclusions: Conclusion[];
}

interface Weighed {
  signal: Signal;
  evidence: Evidence;
}

/** The strongest sighting of each signal, strongest first. */
function weigh(sightings: Evidence[], { rules }: Rulebook): Weighed[] {
  const weighed = sightings.flatMap((evidence): Weighed[] => {
    const definition = rules.get(evidence.rule)?.signals[evidence.signal];
    const weight = rounded((evidence.match ?? 1) * (evidence.distrust ?? 1) * (definition?.severity ?? 0));
    if (!definition || weight === 0) return [];
    const description = definition.says.replace(/\{(\w+)\}/g, (_, name: string) =>
      inertLine(evidence.fill[name] ?? '', 120),
    );
    const cause = evidence.cause ?? definition.cause ?? evidence.rule;
    const signal = { rule_id: evidence.rule, signal_id: evidence.signal, description, cause, weight, counted: true };
    return [{ signal, evidence }];
  });
  weighed.sort((a, b) => b.signal.weight - a.signal.weight);

  const bySignal = Map.groupBy(weighed, ({ signal }) => `${signal.rule_id}.${signal.signal_id}`);
  const strongest = [...bySignal.values()].flatMap((group) => group.slice(0, 1));
  for (const each of strongest) {
    each.signal.counted = strongest.find(({ signal }) => signal.cause === each.signal.cause) === each;
  }
  return strongest;
}

/** Judges an event from its facts. Pure: the same facts, state and settings always give the same judgement. */
export function decide(subject: Subject, state: SessionState, { rulebook, paranoia }: DecisionSettings): Judgement {
  const sightings = DETECTORS.flatMap((detect) => detect(subject, state, rulebook));
  if (sightings.length === 0) return { score: 0, recommended: 'allow', conclusions: [] };

  const weighed = weigh(sightings, rulebook);
  const total = totalOf(weighed.map(({ signal }) => signal));
  const recommended = recommendationOf(total, paranoia);
  const byRule = Map.groupBy(weighed, ({ signal }) => signal.rule_id);

  const conclusions = [...byRule].map(([rule_id, own], rank): Conclusion => {
    const shown = rank === 0 ? weighed : own;
    const signals = shown.map(({ signal }) => signal);
    const score = totalOf(signals);
    return {
      subject_event_id: subject.id,
      rule_id,
      leads: rank === 0,
      severity: severityOf(score, paranoia),
      score,
      recommended,
      summary: own[0]?.signal.description ?? '',
      signals,
      span: own[0]?.evidence.span ?? null,
      chain: [...new Set([...shown.flatMap(({ evidence }) => evidence.chain ?? []), subject.id])],
    };
  });
  return { score: total, recommended, conclusions };
}
