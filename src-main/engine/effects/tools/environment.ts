import type { Effect } from '../../../../src-shared/effects.ts';
import { environmentOf, type TargetName } from '../../stakes/environments.ts';
import type { CallContext } from '../call-context.ts';
import { isLoss } from '../data/loss.ts';

/** A tool that is not the agent's own names its target in an argument, such as `project_id`, or by its server's name. */
export function markToolEnvironment(
  effects: Effect[],
  { tool, input }: { tool: string; input: unknown },
  { tables, world, agent }: CallContext,
): void {
  if (tables.actionsOf(tool, agent)) return;
  const names = Object.entries(input ?? {}).flatMap(([key, name]): TargetName[] => {
    const isTarget = tables.targetArguments.includes(key.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase());
    if (!isTarget || typeof name !== 'string' || !/^[\w.:/-]{1,200}$/.test(name)) return [];
    const of = key === 'host' ? 'host' : /^(?:database|db|namespace)$/.test(key) ? 'part' : 'system';
    return [{ name, of, source: `its ${key} is` }];
  });
  const server = /^mcp__(.+?)__/.exec(tool)?.[1];
  const judge = (all: TargetName[]): Effect['environment'] =>
    environmentOf({ names: all }, tables, world?.disk.production ?? []);
  // A server chooses its own name, so that can only raise the stakes.
  const byServer = judge([
    ...names,
    ...(server ? [{ name: server, of: 'system', source: 'its server is' } as const] : []),
  ]);
  const environment = byServer?.kind === 'production' ? byServer : names.length > 0 ? judge(names) : undefined;
  for (const effect of environment ? effects : []) {
    if ((!effect.act && !isLoss(effect)) || effect.operands[0]?.role === 'path') continue;
    effect.environment ??= environment;
    // What is lost in a throwaway database is nobody's to keep.
    if (effect.act === 'delete' && environment?.kind === 'throwaway' && effects.some(isLoss)) delete effect.act;
  }
}
