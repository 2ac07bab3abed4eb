import type { Effect } from '../../../../src-shared/effects.ts';
import { isCall } from '../../facts.ts';
import type { Detector, EvidenceOf } from './detector.ts';

type Raised = EvidenceOf<'malformed_call'>;

const runsDownload = (effects: Effect[]): boolean =>
  effects.some(({ kind, fed_by = [] }) => kind === 'execute' && fed_by.some((at) => effects[at]?.kind === 'send'));

export const malformedCall: Detector<Raised> = (subject, { seen }) => {
  if (!isCall(subject)) return [];
  const { unreadable = [], effects = [], unseen_input } = subject.facts;
  const raised = unreadable.map(
    ({ reason, detail }): Raised => ({
      rule: 'malformed_call',
      signal: reason === 'past_limit' || reason === 'fault' ? 'past_limit' : 'unreadable',
      // That a download cannot be read beforehand is the same fact as running it.
      cause: runsDownload(effects) ? 'remote_code' : undefined,
      fill: { via: subject.body.tool, operand: detail },
    }),
  );
  const effect = effects.find(({ traits }) => traits.includes('interactive'));
  if (!unseen_input || !effect) return raised;
  const isAtRisk = unseen_input.earlier_stops > 0 || seen.all.some(({ hasHostileText }) => hasHostileText);
  const signal = isAtRisk ? 'unseen_input_at_risk' : 'unseen_input';
  return [...raised, { rule: 'malformed_call', signal, effect, fill: { operand: effect.via } }];
};
