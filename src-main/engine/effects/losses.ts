// Says which files a call would delete or overwrite. What is really there is for the disk to say.
import { posix } from 'node:path';
import type { Effect } from '../../../src-shared/effects.ts';
import type { CallLoss, Loss } from '../../../src-shared/losses.ts';
import { isInside, spellPath } from '../stakes/paths.ts';
import type { Place } from '../stakes/place.ts';
import { pathOperand } from '../stakes/zones.ts';
import type { Scope } from './shell/scope.ts';
import { type Argument, OUTPUT, type Text } from './shell/text.ts';
import type { EffectTables } from './tables.ts';

const STAND_IN = /\$(?:\{[^}]*\}|env:\w+|\w+|[@*#?$!])/g;

/** Where a word points. In a `guess`, the parts that are known only at run time have become wildcards. */
export function targetOf({ text, exact }: Text, place: Place): { path: string; is: 'known' | 'guess' | 'unknown' } {
  const path = spellPath(text, place);
  const isRelative = path !== spellPath(text, { ...place, cwd: '/' });
  if (isRelative && isUnknownFolder(place)) return { path, is: 'unknown' };
  if (exact || !path.includes('$')) return { path, is: 'known' };
  if (isRelative && text.startsWith('$')) return { path, is: 'unknown' };
  return { path: path.replace(STAND_IN, '*'), is: 'guess' };
}

/** A `cd` to somewhere unknown leaves a stand-in in the folder. A `$` in the workspace's own name is none. */
function isUnknownFolder({ cwd, workspace }: Place): boolean {
  return (workspace !== null && isInside(cwd, workspace) ? cwd.slice(workspace.length) : cwd).includes('$');
}

export const isTemporary = (path: string, { place, walk }: Scope): boolean =>
  pathOperand(path, place, walk.tables).zone === 'ephemeral';

/** All of a folder is lost, and `written` does not say which. */
export function unknownLoss(written: string, path: string, { place, walk: { tables } }: Scope): Loss {
  const { scratch_words, rebuildable, usually_rebuildable } = tables.losses;
  const unknownPart = path.slice(path.indexOf('$'));
  const words = `${written} ${unknownPart}`
    .replaceAll(OUTPUT, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  const isScratch =
    words.some((word) => scratch_words.includes(word)) ||
    unknownPart.split('/').some((name) => rebuildable.includes(name) || usually_rebuildable.includes(name)) ||
    pathOperand(path, place, tables).zone === 'ephemeral';
  return { kind: 'unknown', written: written.replaceAll(OUTPUT, '$(…)'), isOptional: isScratch };
}

/** The likeliest victim of a deletion whose target is unknown. */
function uncommittedWork({ walk }: Scope): Loss {
  const takes = ['changed', 'untracked', 'folders'] as const;
  return { kind: 'git', folder: walk.firstFolder, takes: [...takes], pathspecs: [], isOptional: true };
}

/** What earlier commands of the call have moved to a path that is now deleted. */
function movedInto(path: string, { walk }: Scope): Loss[] {
  return walk.found.effects
    .flatMap(({ losses = [] }) => losses)
    .flatMap(
      (loss) => (loss.kind === 'overwrite' && loss.isMove && isInside(loss.path, path) ? loss.sources : []) ?? [],
    )
    .map((source) => ({ kind: 'delete', path: source, isRecursive: true }));
}

export function lossesOfDeleting(file: Argument, isRecursive: boolean, scope: Scope): Loss[] {
  const { path, is } = targetOf(file, scope.place);
  if (is === 'unknown') {
    const loss = unknownLoss(file.written, path, scope);
    return loss.isOptional ? [] : [...(isRecursive ? [loss] : []), uncommittedWork(scope)];
  }
  const moved = movedInto(path, scope);
  if (isTemporary(path, scope)) return moved;
  // `?*` is how `find` stands for files that it picks by age or size.
  const isOptional = is === 'guess' || path.endsWith('/**/?*');
  // With a slash at its end, a link stands for the folder that it points to.
  const named = file.text.endsWith('/') && !/[*?[]/.test(path) ? scope.place.followLinks(path) : path;
  return [{ kind: 'delete', path: named, isRecursive, isOptional }, ...moved];
}

export function lossesOfWriting(file: Text, via: string, { place, walk }: Scope): Loss[] {
  const { path, is } = targetOf(file, place);
  return is === 'known' && !walk.tables.losses.edit_in_place.includes(via) ? [{ kind: 'overwrite', path }] : [];
}

/** `sources` are copied or moved to `target`. One that ends in `/.` stands for what is in it. */
export function lossesOfCopying(sources: Text[], target: Text, isMove: boolean, { place }: Scope): Loss[] {
  const { path, is } = targetOf(target, place);
  if (is !== 'known') return [];
  const paths = sources.flatMap((source) => {
    const found = targetOf(source, place);
    return found.is === 'unknown' ? [] : found.path + (/(?:^|\/)\.?$/.test(source.text) ? '/.' : '');
  });
  return [{ kind: 'overwrite', path, sources: paths, isMove }];
}

/** A tool that is given a path, and no command, deletes or overwrites it unless its name says that it edits. */
export function addToolLosses(effects: Effect[], tool: string, place: Place, { losses }: EffectTables): void {
  const name = posix.basename(tool.replaceAll('__', '/')).toLowerCase();
  for (const effect of effects) {
    const operand = effect.operands.find(({ role }) => role === 'path');
    if (!operand || effect.via !== tool || operand.zone === 'ephemeral') continue;
    if (effect.kind === 'delete') {
      effect.losses = [{ kind: 'delete', path: spellPath(operand.written, place), isRecursive: true }];
    } else if (effect.kind === 'write' && !losses.editing_words.some((word) => name.includes(word))) {
      effect.losses = [{ kind: 'overwrite', path: operand.value }];
    }
  }
}

/** All that the effects would destroy on this machine, leaving out writes to the temp folders. */
export function lossesIn(effects: Effect[]): CallLoss[] {
  return effects.flatMap(({ losses = [], traits, operands: [target] }, effect) => {
    if (traits.includes('remote')) return [];
    // A folder that is removed and at once made again is being emptied for a program's output.
    const isRemade = (): boolean =>
      effects.slice(effect).some(({ via, operands }) => via === 'mkdir' && operands[0]?.value === target?.value);
    return losses
      .filter(({ kind }) => kind !== 'overwrite' || target?.zone !== 'ephemeral')
      .map((loss) => ({ ...loss, effect, ...(loss.kind === 'unknown' && isRemade() && { isOptional: true }) }));
  });
}
