// Ties a call that applies a plan to the call that showed it: the same tool, in the same folder, on the same stack.
import type { Environment, Operand } from '../../../../src-shared/effects.ts';
import { spellPath } from '../../stakes/paths.ts';
import { kindOfResource, notePreview, type Plan, planAt, planToolOf } from '../../stakes/world/plans.ts';
import { lineOf, recordBehaviour } from './behaviours.ts';
import type { Scope } from './scope.ts';
import type { Text } from './text.ts';

function recordLoss(via: string, plan: Plan, own: Environment | undefined, scope: Scope): void {
  const { found, tables } = scope.walk;
  const lost = plan.resources.map(
    (value): Operand => ({
      role: 'name',
      value,
      written: value,
      classes: [kindOfResource(value, tables)],
      shown: value,
    }),
  );
  if (plan.unnamed > 0) {
    const [value, noun] = [`${plan.unnamed}`, plan.unnamed === 1 ? 'resource' : 'resources'];
    const shown = `${value} ${lost.length > 0 ? 'more' : noun}`;
    lost.push({ role: 'name', value, written: value, classes: ['unnamed'], shown });
  }
  if (lost.length === 0) return;
  const effect = found.effects[recordBehaviour({ class: 'applies_destructive_plan', names: [] }, via, scope, [])];
  // A saved plan is applied without the flags that chose its stack.
  const environment = own && own.kind !== 'unknown' ? own : { kind: 'unknown', names: [], ...own, ...plan.environment };
  if (effect) Object.assign(effect, { environment, operands: [...effect.operands, ...lost] });
}

/** `first` is the index of the command's first effect. */
export function followPlan(program: string, args: Text[], first: number, scope: Scope): void {
  const { found, tables, world } = scope.walk;
  const tool = planToolOf(program, tables);
  if (!tool) return;
  const line = lineOf(args);
  const isApplied = !tool.previews.test(line);
  if (isApplied && (!tool.applies.test(line) || / (?:--?help|--dry-run\S*) /.test(line))) return;

  const environment = found.effects.slice(first).find((effect) => effect.environment)?.environment;
  const [written = '.'] = tool.folder?.captures(line) ?? [];
  const folder = spellPath(written, scope.place);
  const stack = (environment?.names ?? []).filter((name) => name !== written && !folder.endsWith(`/${name}`));
  const only = tool.only?.captures(line).sort() ?? [];
  const keyOf = (...parts: string[]): string =>
    ['plan', tool.names[0], folder, ...(tool.about?.captures(line) ?? []), ...parts].join(' ');
  const saved = (tool.saved_as?.captures(line) ?? []).map((file) => keyOf('in', file.replace(/^\.\//, '')));
  const exact = keyOf('on', ...stack, ...only);
  const latest = keyOf('latest');

  if (isApplied) {
    // A stack that only one of the two calls names may well be the same one.
    const wider = [keyOf('on', ...stack), stack.length === 0 ? latest : keyOf('on')];
    const isInReach = (name: string): boolean => only.some((target) => name.startsWith(target.replaceAll('"', '')));
    const own = [...saved, exact].map((key) => planAt(key, world)).find(Boolean);
    const whole = wider.map((key) => planAt(key, world)).find(Boolean);
    const part =
      whole && only.length > 0 ? { ...whole, resources: whole.resources.filter(isInReach), unnamed: 0 } : whole;
    const plan = own ?? part;
    if (plan) recordLoss(program, plan, environment, scope);
  }
  const keys = [...saved, exact, ...(only.length === 0 ? [latest] : [])];
  notePreview({ program, keys, isApplied, environment }, world);
}
