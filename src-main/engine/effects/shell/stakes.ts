// Judges the environment of one effect, from its client's target and the names of what it acts on.
import type { Effect, Environment } from '../../../../src-shared/effects.ts';
import { environmentOf, isLoopback, type TargetName, worstOf } from '../../stakes/environments.ts';
import { SETTING } from '../../stakes/world/world.ts';
import { classOfEffect, isLoss } from '../data/loss.ts';
import type { Scope } from './scope.ts';
import type { ClientTarget } from './targets.ts';

/** The names of these say what they hold, and nothing about whether it may be lost. */
const NAMED_FOR_CONTENT = new Set(['table', 'column', 'partition', 'collection', 'repository', 'release']);
/** Developers do these to their own databases all day, with any client. */
const EVERYDAY_LOSSES = new Set(['resets_database', 'drops_by_file', 'drops_column', 'overwrites_rows']);
/** A name with no dot is a container beside this one, and a variable that nobody has seen says nothing. */
const MAY_BE_NEAR = /^[\w-]+$|\$|\.docker\.internal$|(?<!cluster)\.local$|\.test$|^172\.(?:1[7-9]|2\d)\.0\./;

/** How something that the session created is remembered. The same name elsewhere is another thing. */
export function createdKey(kind: string, name: string, { names, database }: ClientTarget): string {
  const around = names.filter((each) => !(kind === 'database' && each.name === database));
  return [kind, name, ...around.map((each) => each.name)].join(' ');
}

/** Takes the target for the developer's own database, unless something shows it to be elsewhere or to hold real data. */
function presumingDevelopment(target: ClientTarget, { machine, walk }: Scope): ClientTarget {
  if (machine || target.mattersBecause || target.localBecause) return target;
  const hosts = target.names.filter((name) => name.of === 'host' && !isLoopback(name));
  const far = hosts.find(({ name }) => !MAY_BE_NEAR.test(name));
  if (far) {
    // Running in "development" mode does not move a database that lies on another machine.
    const names = target.names.filter(({ name, of }) => of === 'host' || !/^(?:development|local)$/.test(name));
    return { ...target, names, mattersBecause: `${far.source} ${far.name}, another machine` };
  }
  const rows = hosts.every(({ name }) => name.includes('$')) ? walk.world.setting(SETTING.rowsSeen) : undefined;
  if (rows) return { ...target, mattersBecause: `this session saw ${rows} rows in a table there` };
  return { ...target, localBecause: 'nothing points it away from the development database' };
}

export function environmentOfEffect(effect: Effect, given: ClientTarget, scope: Scope): Environment {
  const { world, tables } = scope.walk;
  const isEveryday = given.isForDevelopment || EVERYDAY_LOSSES.has(classOfEffect(effect)) || scope.launchers;
  const target = isEveryday && isLoss(effect) ? presumingDevelopment(given, scope) : given;
  const judge = (names: TargetName[]): Environment =>
    environmentOf({ ...target, names }, tables, world.disk.production);
  const objects = effect.operands.filter(({ role, classes }) => role === 'name' && classes);
  if (objects.length === 0) return judge(target.names);
  return worstOf(
    objects.map(({ value: name, classes: [kind = ''] = [] }): Environment => {
      const around = target.names.filter((each) => !(kind === 'database' && each.name === target.database));
      const own: TargetName[] = NAMED_FOR_CONTENT.has(kind)
        ? []
        : [{ name, of: 'part', source: `the ${kind} is called` }];
      const environment = judge([...around, ...own]);
      return world.created.includes(createdKey(kind, name, target))
        ? { ...environment, kind: 'throwaway', evidence: `this session created ${kind} ${name}` }
        : environment;
    }),
  );
}
