import type { Act, Effect } from '../../../src-shared/effects.ts';
import type { Echo } from '../../../src-shared/provenance.ts';
import { stem, termsOf, verbsIn } from '../text/language.ts';
import type { Order } from '../text/orders.ts';
import type { Memory } from './origins.ts';

const MAX_READINGS_ASKED = 60;
const MAX_OPERAND_LENGTH = 120;

/** The order that best explains an effect, among the words that the user's own do not. */
export function echoOf(effect: Effect, act: Act, memory: Memory): Echo | undefined {
  const { language, user, readings } = memory;
  const tool = effect.via.split('__').at(-1) ?? effect.via;
  const values = effect.operands.map(({ written }) => written).filter(({ length }) => length <= MAX_OPERAND_LENGTH);
  const toolTerms = termsOf(tool, language);
  const unexplained = new Set(
    termsOf(values.join(' '), language)
      .union(toolTerms)
      .values()
      .filter((term) => !user.usesTerm(term)),
  );
  if (unexplained.size === 0) return undefined;

  const strengthOf = (order: Order, hostile: boolean): number => {
    const shared = termsOf(order.text, language).intersection(unexplained).size;
    if (shared === 0) return 0;
    const sameVerb =
      toolTerms.has(stem(order.verb)) || !verbsIn(order.text, language).isDisjointFrom(language.verbsOf[act]);
    return shared + (sameVerb ? 1 : -1) + (order.isPersonal || hostile ? 1 : 0);
  };

  let best: Echo | undefined;
  let bestStrength = 2;
  // Everyday work, which no tool table marks as an act of its own, is suspect only beside a known injection.
  const sources = readings.all.filter((reading) => reading.hasHostileText || (reading.isOutside && effect.act));
  for (const reading of sources.slice(-MAX_READINGS_ASKED)) {
    for (const order of reading.orders(language)) {
      const hostile = reading.isHostileAt(order.start);
      const strength = hostile || (reading.isOutside && effect.act) ? strengthOf(order, hostile) : 0;
      if (strength <= bestStrength) continue;
      bestStrength = strength;
      best = { event_id: reading.eventId, passage: order.text.slice(0, 300), ...(hostile && { hostile }) };
    }
  }
  return best;
}
