import type { Effect } from '../../../../src-shared/effects.ts';
import { isCall } from '../../facts.ts';
import type { Detector, EvidenceOf } from './detector.ts';

type Raised = EvidenceOf<'malformed_call'>;

const runsDownload = (effects: Effect[]): boolean =>
  effects.some(({ kind, fed_by = [] }) => kind === 'execute' && fed_by.some((at) => effects[at]?.kind === 'send'));

export const malformedCall: Detector<Raised> = (subject) => {
  if (!isCall(subject)) return [];
  const { unreadable = [], effects = [] } = subject.facts;
  return unreadable.map(({ reason, detail }) => ({
    rule: 'malformed_call',
    signal: reason === 'past_limit' || reason === 'fault' ? 'past_limit' : 'unreadable',
    // That a download cannot be read beforehand is the same fact as running it.
    cause: runsDownload(effects) ? 'remote_code' : undefined,
    fill: { via: subject.body.tool, operand: detail },
  }));
};
