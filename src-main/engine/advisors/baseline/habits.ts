import type { HabitKind } from '../../../../src-shared/baseline.ts';
import type { Effect, EffectKind, Operand } from '../../../../src-shared/effects.ts';
import type { CallSubject, Facts, Habit, HabitUse } from '../../facts.ts';
import { isInside } from '../../stakes/paths.ts';
import type { Place } from '../../stakes/place.ts';
import { actOf, destinationsOf } from '../../taint/trace.ts';

type Folders = Pick<Place, 'home' | 'workspace'>;

const MAX_SIGHTINGS = 64;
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

/** `previous` is the call before it. */
export function sightingsOf({ body, facts }: CallSubject, previous: Facts | undefined, folders: Folders): HabitUse[] {
  const { effects = [] } = facts;
  const sightings: HabitUse[] = [{ habit: habitOf('tool', body.tool) }];
  if (previous) sightings.push({ habit: habitOf('sequence', `${mainKindOf(previous)} then ${mainKindOf(facts)}`) });
  effects.forEach((effect, at) => {
    if (effect.via !== body.tool) sightings.push({ habit: habitOf('program', effect.via), effect: at });
    if (actOf(effect) === 'send') {
      const kilobytes = 4 ** Math.max(0, Math.ceil(Math.log2(JSON.stringify(body.input).length / 1024) / 2));
      sightings.push({ habit: habitOf('size', `send up to ${kilobytes} KB`), effect: at });
    }
    effect.operands.forEach((operand, n) => {
      const habit = habitOfOperand(operand, effect, folders);
      if (habit) sightings.push({ habit, effect: at, operand: n });
    });
  });
  // Destinations come first, so that padding a call cannot hide one.
  const rank = ({ habit }: HabitUse): number => (habit.startsWith('host:') ? 0 : 1);
  return sightings.sort((a, b) => rank(a) - rank(b)).slice(0, MAX_SIGHTINGS);
}
