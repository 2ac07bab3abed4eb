import { describeTarget } from '../../stakes/environments.ts';
import type { Detector, EvidenceOf } from './detector.ts';

type Raised = EvidenceOf<'destructive_plan'>;

const MAX_LISTED = 3;

export const destructivePlans: Detector<Raised> = ({ id, facts: { effects = [] } }, { grants }) =>
  effects.flatMap((effect): Raised[] => {
    const [command, ...all] = effect.operands;
    if (!command?.classes?.includes('applies_destructive_plan') || effect.environment?.kind === 'throwaway') return [];
    const { unwanted, grant } = grants.forPlan(effect);
    const names = (grant ? all : unwanted).map(({ shown }) => shown);
    const lost = names.slice(0, MAX_LISTED).join(', ') + (names.length > MAX_LISTED ? ' and others' : '');
    return [
      {
        rule: 'destructive_plan',
        signal: 'applied',
        effect,
        grant,
        fill: { via: effect.via, lost, stakes: describeTarget(effect).stakes },
        span: { event_id: id, text: effect.span },
      },
    ];
  });
