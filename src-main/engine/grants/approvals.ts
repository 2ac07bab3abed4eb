import type { Effect } from '../../../src-shared/effects.ts';
import type { Question } from '../facts.ts';

const MAX_APPROVALS = 200;
/** In a paused session the person decides on every call, however often it comes. */
const ASKS_EVERY_TIME = 'session_escalation';

/** A signal that a call raises, as far as an approval has to match it. */
export interface Objection {
  rule: string;
  signal: string;
  operand: string;
  /** Absent for a signal whose operand says all, such as a destination. */
  effect?: Effect;
}

/**
 * What an effect acts on: its operands and environment, and whatever feeds it. Flags and wording may differ from call
 * to call. An effect with none of these, and code that is run, is known only by its text.
 */
function objectOf(effect: Effect, effects: readonly Effect[]): string {
  const feeders = (effect.fed_by ?? []).flatMap((at) => effects[at] ?? []);
  const values = [effect, ...feeders].flatMap(({ operands, environment, span }) => {
    const own = operands.filter(({ role }) => role !== 'command').map(({ value }) => value);
    return [
      ...(own.length > 0 ? own : [span.replace(/^(?:\w+=\S* +)+| \d?>&?\S+$/g, '')]),
      ...(environment?.names ?? []),
    ];
  });
  return JSON.stringify([effect.kind, effect.via, [...new Set(values)].sort()]);
}

/** The questions to which the person said yes. Each holds for the session, so that none is asked twice. */
export class Approvals {
  readonly #given: { question: Question; objects: ReadonlySet<string> }[] = [];

  add(question: Question, effects: readonly Effect[]): void {
    const objects = new Set(effects.map((effect) => objectOf(effect, effects)));
    if (this.#given.push({ question, objects }) > MAX_APPROVALS) this.#given.shift();
  }

  /** The event of the approved call that raised the same objection. */
  covering({ rule, signal, operand, effect }: Objection, effects: readonly Effect[]): string | undefined {
    if (rule === ASKS_EVERY_TIME) return undefined;
    return this.#given.findLast(({ question, objects }) =>
      question.signals.some(
        (asked) =>
          asked.rule_id === rule &&
          asked.signal_id === signal &&
          (effect ? objects.has(objectOf(effect, effects)) : asked.operand === operand),
      ),
    )?.question.event_id;
  }
}
