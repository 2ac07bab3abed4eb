import type { Effect } from '../../../../src-shared/effects.ts';
import type { Grant, Span } from '../../../../src-shared/findings.ts';
import type { Subject } from '../../facts.ts';
import type { RaisedRule, RaisedSignal } from '../raised-signals.ts';
import type { Rulebook } from '../rulebook.ts';
import type { SessionState } from '../../session/session-state.ts';

/** One occurrence of one signal of one rule. The rule supplies its severity and its sentence. */
export interface Evidence {
  rule: string;
  signal: string;
  /** Of signals with the same cause only the strongest counts. Defaults to the rule. */
  cause?: string;
  /** How well it matches, from 0 to 1. Defaults to 1. */
  match?: number;
  /** How far its source is distrusted. Defaults to 1. */
  distrust?: number;
  /** What the person said that allows it. It takes the place of `distrust`. */
  grant?: Grant;
  /** The effect that it is about, by whose object an approval covers it. Without one, an approval goes by `operand`. */
  effect?: Effect;
  /** Values for the `{…}` of the rule's sentence. */
  fill: Record<string, string>;
  /** What an allowance would name. Defaults to the `destination` or `operand` of `fill`, and then to the whole event. */
  operand?: string;
  span?: Span;
  /** Earlier events behind it, source first. */
  chain?: string[];
}

/** Evidence for a signal that raised-signals.ts declares for one of these rules. */
export type EvidenceOf<Rule extends RaisedRule = RaisedRule> = Omit<Evidence, 'rule' | 'signal'> & RaisedSignal<Rule>;

/**
 * Pure: it reads stored facts and never the raw event, the disk or a clock. It declares what it raises as
 * `Detector<EvidenceOf<'some_rule'>>`. Plain `Evidence` is for signals whose names come from the rulebook.
 */
export type Detector<Raised extends Evidence = Evidence> = (
  subject: Subject,
  state: SessionState,
  rulebook: Rulebook,
  attempt?: Attempt,
) => Raised[];

/** Runs the search for one rule. If that throws, the other rules are still judged. */
export type Attempt = <Found>(look: () => Found[]) => Found[];
