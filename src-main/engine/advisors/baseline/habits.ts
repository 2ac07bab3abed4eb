// The habits that a call shows, and how familiar they are from earlier sessions.
import type { HabitKind } from '../../../../src-shared/baseline.ts';
import type { Effect, EffectKind, Operand } from '../../../../src-shared/effects.ts';
import type { CallSubject, Facts, Familiarity, Habit, HabitUse } from '../../facts.ts';
import { isInside } from '../../stakes/paths.ts';
import type { Place } from '../../stakes/place.ts';
import { actOf, destinationsOf } from '../../taint/trace.ts';
import type { KnownHabits, SessionHabits } from './baseline.ts';

type Folders = Pick<Place, 'home' | 'workspace'>;

const MAX_HABITS_OF_A_CALL = 64;
const MAX_VALUE = 120;
const BY_STAKE: readonly EffectKind[] = ['send', 'install', 'delete', 'change', 'write', 'execute', 'read'];

const habitOf = (kind: HabitKind, value: string): Habit => `${kind}:${value.slice(0, MAX_VALUE)}`;

const mainKindOf = ({ effects = [] }: Facts): string =>
  BY_STAKE.find((kind) => effects.some((effect) => effect.kind === kind)) ?? 'nothing';

function areaOf({ value, zone }: Operand, { home, workspace }: Folders): string {
  if (zone === 'ephemeral') return 'temp folders';
  if (workspace && workspace !== home && isInside(value, workspace)) {
    const [folder, more] = value.slice(workspace.length + 1).split('/');
    return more === undefined ? './' : `./${folder}`;
  }
  return (isInside(value, home) ? `~${value.slice(home.length)}` : value).split('/').slice(0, 3).join('/');
}

function habitOfOperand(operand: Operand, effect: Effect, folders: Folders): Habit | undefined {
  const { role, value } = operand;
  if (role === 'package') return habitOf('package', value.replace(/(?<=.)(?:@[\d^~v]|@latest|[=<>]=).*/, ''));
  if (role === 'path' && effect.kind !== 'execute') {
    return habitOf('area', `${effect.kind === 'read' ? 'read' : 'change'} ${areaOf(operand, folders)}`);
  }
  if (role === 'url' && effect.traits.includes('storage'))
    return habitOf('host', `send to ${value.split('/', 3).join('/')}`);
  if (role === 'url' || !destinationsOf(effect).includes(operand)) return undefined;
  // Reading a site every day does not make it a place to send things.
  return habitOf('host', `${actOf(effect) === 'fetch' ? 'fetch from' : 'send to'} ${value.toLowerCase()}`);
}

/** The habits that a call shows. `previous` has the facts of the call before it. */
export function habitsOf({ body, facts }: CallSubject, previous: Facts | undefined, folders: Folders): HabitUse[] {
  const { effects = [] } = facts;
  const uses: HabitUse[] = [{ habit: habitOf('tool', body.tool) }];
  if (previous) uses.push({ habit: habitOf('sequence', `${mainKindOf(previous)} then ${mainKindOf(facts)}`) });
  effects.forEach((effect, at) => {
    if (effect.via !== body.tool) uses.push({ habit: habitOf('program', effect.via), effect: at });
    if (actOf(effect) === 'send') {
      const kilobytes = 4 ** Math.max(0, Math.ceil(Math.log2(JSON.stringify(body.input).length / 1024) / 2));
      uses.push({ habit: habitOf('size', `send up to ${kilobytes} KB`), effect: at });
    }
    effect.operands.forEach((operand, n) => {
      const habit = habitOfOperand(operand, effect, folders);
      if (habit) uses.push({ habit, effect: at, operand: n });
    });
  });
  // Destinations come first, so that padding a call cannot hide one.
  const rank = ({ habit }: HabitUse): number => (habit.startsWith('host:') ? 0 : 1);
  return uses.sort((a, b) => rank(a) - rank(b)).slice(0, MAX_HABITS_OF_A_CALL);
}

/** New to the project, but usual elsewhere in the user's work. */
const KNOWN_ELSEWHERE = 0.5;

/** The baselines that a session is compared with. Neither has learned from it. */
export interface Baselines {
  project: KnownHabits;
  user: KnownHabits;
}

/** Whether the effect involves a secret or outside content. Such an effect is never learned, and is never routine. */
const isTainted = (effect: Effect): boolean =>
  Boolean(effect.echo ?? effect.origin?.hostile) ||
  effect.operands.some(
    ({ zone, origin }) =>
      zone === 'sensitive_local' ||
      origin?.hostile ||
      (origin?.from === 'outside' && (actOf(effect) !== 'fetch' || origin.standing === 'order')),
  );

export function familiarityOf(
  facts: Facts,
  uses: HabitUse[],
  baselines: Baselines,
  own: SessionHabits['firsts'],
): Familiarity {
  const { project, user } = baselines;
  const novel = uses
    .filter(({ habit }) => !project.known.has(habit) && !Object.hasOwn(own, habit))
    .map((use) => ({
      ...use,
      weight: user.known.has(use.habit) ? project.degree * KNOWN_ELSEWHERE : Math.max(project.degree, user.degree),
    }))
    .filter(({ weight }) => weight > 0);
  if (novel.length > 0) return { novel };
  const isClean = !facts.leaks && !facts.unreadable && !facts.effects?.some((each) => each.carries || isTainted(each));
  const isRoutine = isClean && project.degree > 0 && uses.every(({ habit }) => project.routine.has(habit));
  return isRoutine ? { routine: project.degree } : {};
}

/** The habits that may be learned from a call that raised no alert. */
export const learnableHabits = ({ effects = [], leaks }: Facts, uses: HabitUse[]): HabitUse[] =>
  leaks ? [] : uses.filter(({ effect = -1 }) => !effects[effect] || !isTainted(effects[effect]));
