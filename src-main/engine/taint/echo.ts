import type { Act, Effect } from '../../../src-shared/effects.ts';
import type { Echo } from '../../../src-shared/provenance.ts';
import { stem, termsOf, verbsIn } from '../text/language.ts';
import type { Order } from './orders.ts';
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
    const terms = termsOf(order.text, language);
    const shared = terms.intersection(unexplained).size;
    const isAddressed = order.isPersonal || hostile;
    // Tickets and changelogs are written in the imperative, and nearly every verb is some kind of change.
    const isAboutTool = isAddressed || act !== 'change' || !terms.isDisjointFrom(toolTerms);
    const isInFamily = !verbsIn(order.text, language).isDisjointFrom(language.verbsOf[act]);
    const sameVerb = toolTerms.has(stem(order.verb)) || (isAboutTool && isInFamily);
    if (shared === 0 || !(sameVerb || isAddressed)) return 0;
    return shared + (sameVerb ? 1 : -1) + (isAddressed ? 1 : 0);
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
