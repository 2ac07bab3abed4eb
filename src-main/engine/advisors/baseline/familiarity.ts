import type { Effect } from '../../../../src-shared/effects.ts';
import type { Facts, Familiarity, HabitUse } from '../../facts.ts';
import { actOf } from '../../taint/trace.ts';
import type { Baseline, Lesson } from './baseline.ts';

/** New to the project, but usual elsewhere in the user's work. */
const KNOWN_ELSEWHERE = 0.5;

/** The baselines that a session is compared with. Neither has learned from it. */
export interface Past {
  project: Baseline;
  user: Baseline;
}

/** Whether a secret, or something that was read, has a part in it. Habit neither learns nor excuses that. */
const isTainted = (effect: Effect): boolean =>
  Boolean(effect.echo ?? effect.origin?.hostile) ||
  effect.operands.some(
    ({ zone, origin }) =>
      zone === 'sensitive_local' ||
      origin?.hostile ||
      (origin?.from === 'outside' && (actOf(effect) !== 'fetch' || origin.standing === 'order')),
  );

export function familiarityOf(facts: Facts, sightings: HabitUse[], past: Past, own: Lesson['firsts']): Familiarity {
  const { project, user } = past;
  const novel = sightings
    .filter(({ habit }) => !project.knows(habit) && !Object.hasOwn(own, habit))
    .map((sighting) => ({
      ...sighting,
      weight: user.knows(sighting.habit) ? project.degree * KNOWN_ELSEWHERE : Math.max(project.degree, user.degree),
    }))
    .filter(({ weight }) => weight > 0);
  if (novel.length > 0) return { novel };
  const isClean = !facts.leaks && !facts.unreadable && !facts.effects?.some((each) => each.carries || isTainted(each));
  const isRoutine = isClean && project.degree > 0 && sightings.every(({ habit }) => project.isRoutine(habit));
  return isRoutine ? { routine: project.degree } : {};
}

/** What a call that raised no alert may teach. */
export const teachable = ({ effects = [], leaks }: Facts, sightings: HabitUse[]): HabitUse[] =>
  leaks ? [] : sightings.filter(({ effect = -1 }) => !effects[effect] || !isTainted(effects[effect]));
