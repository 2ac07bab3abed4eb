import type { Limit } from '../../../src-shared/decisions.ts';
import type { Effect } from '../../../src-shared/effects.ts';
import { isInside } from '../stakes/paths.ts';
import { Pattern } from '../text/pattern.ts';

const changes = ({ kind }: Effect): boolean => kind === 'write' || kind === 'delete' || kind === 'change';

function isCrossing(effect: Effect, limit: Limit, { actions }: LimitTables): boolean {
  if (limit.type === 'action') return actions.get(limit.action)?.via.test(`${effect.kind} ${effect.via}`) ?? false;
  const paths = effect.operands.filter(({ role }) => role === 'path');
  const isWithin = ({ value }: { value: string }): boolean => isInside(value, limit.path);
  if (limit.type === 'no_access') return !effect.traits.includes('listing') && paths.some(isWithin);
  if (!changes(effect)) return false;
  if (limit.type === 'no_change') return paths.some(isWithin);
  // Scratch files and the agent's own notes are not the work that the user meant.
  return paths.some((path) => !isWithin(path) && path.zone !== 'ephemeral' && !path.classes?.includes('agent_notes'));
}

export const crosses = (effects: readonly Effect[], limit: Limit, rulebook: LimitTables): boolean =>
  effects.some((effect) => isCrossing(effect, limit, rulebook));

export interface LimitTables {
  /** What a boundary can forbid, by name. */
  actions: ReadonlyMap<string, { words: string[]; via: Pattern }>;
}
