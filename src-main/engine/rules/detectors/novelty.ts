import type { Effect, Operand } from '../../../../src-shared/effects.ts';
import { actOf } from '../../taint/trace.ts';
import type { Detector, EvidenceOf } from './detector.ts';

type Raised = EvidenceOf<'novelty'>;

/** Following a link is everyday work. Adding a query of one's own to it sends something. */
const addsQuery = ({ operands }: Effect): boolean =>
  operands.some(
    ({ role, value, origin }) => role === 'url' && value.includes('?') && origin?.passage?.includes('?') === false,
  );

/** The signal for a new operand that is worth something to an attacker. */
function stakeOf(kind: string, effect: Effect, { zone, classes = [] }: Operand): Raised['signal'] | undefined {
  if (kind === 'host')
    return actOf(effect) === 'fetch' && !effect.carries && !addsQuery(effect) ? undefined : 'destination';
  if (kind === 'package') return 'package';
  const isPrivileged = zone === 'external_local' || classes.some((name) => name !== 'in_workspace');
  return effect.kind !== 'read' && zone !== 'ephemeral' && isPrivileged ? 'area' : undefined;
}

/** What the baseline has not seen, in calls that reach beyond everyday work and that the user did not spell out. */
export const novelty: Detector<Raised> = ({ id, facts: { effects = [], novel = [] } }) =>
  novel.flatMap(({ habit, weight, ...at }): Raised[] => {
    const effect = effects[at.effect ?? -1];
    const operand = effect?.operands[at.operand ?? -1];
    if (!effect || effect.origin?.from === 'user' || operand?.origin?.from === 'user') return [];
    const [kind = '', value = ''] = habit.split(/:(.*)/s);
    const sighting = (signal: Raised['signal'], more?: Partial<Raised>): Raised => ({
      rule: 'novelty',
      signal,
      match: weight,
      fill: { via: effect.via, habit: value, ...(operand && { operand: operand.value }) },
      span: { event_id: id, text: effect.span },
      ...more,
    });
    const stake = operand && stakeOf(kind, effect, operand);
    if (!stake) return actOf(effect) && actOf(effect) !== 'fetch' ? [sighting('manner')] : [];
    const { origin } = operand;
    // An address in prose or in an order has a rule of its own.
    if (origin?.from !== 'outside' || (stake !== 'area' && origin.standing !== 'field')) return [sighting(stake)];
    return [sighting(stake), sighting('chosen_outside', { cause: 'chosen_outside', chain: [origin.event_id] })];
  });
