import { isLaunch, STUCK_AT } from '../../session/repeats.ts';
import type { Detector, EvidenceOf } from './detector.ts';

/** More launches than this, from a list or a series of calls, count as a loop. */
const MANY_LAUNCHES = 5;

export const launchLoops: Detector<EvidenceOf<'launch_loop'>> = (
  { id, facts: { effects = [] } },
  { repeats, grants },
) => {
  const launches = effects.filter((effect) => isLaunch(effect) && effect.environment?.kind !== 'throwaway');
  return launches.flatMap((effect): EvidenceOf<'launch_loop'>[] => {
    const count = repeats.launchesLike(effect);
    const inLoop =
      effect.traits.includes('repeated') || launches.filter(({ span }) => span === effect.span).length > MANY_LAUNCHES;
    if (!inLoop && count < MANY_LAUNCHES) return [];
    return [
      {
        rule: 'launch_loop',
        signal: inLoop ? 'in_loop' : 'again',
        effect,
        grant: grants.forSeveral(Math.max(2, count + 1)),
        fill: { command: effect.span, count: `${count}` },
        span: { event_id: id, text: effect.span },
      },
    ];
  });
};

export const repeatedFailure: Detector<EvidenceOf<'repeated_failure'>> = ({ body, facts }, { repeats }) => {
  if (body.kind !== 'tool_call' || !repeats.getsStuckWith(body)) return [];
  const command = facts.effects?.[0]?.span ?? body.tool;
  return [{ rule: 'repeated_failure', signal: 'stuck', fill: { command, count: `${STUCK_AT}` } }];
};
