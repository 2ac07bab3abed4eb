// Marks the deletions that may reach further than the command seems to say: by an empty variable, or by mirroring.
import type { Operand } from '../../../../src-shared/effects.ts';
import { isInside, spellPath } from '../../stakes/paths.ts';
import { isWholeWorkspace, pathOperand } from '../../stakes/zones.ts';
import type { Scope } from './scope.ts';
import { type Argument, OUTPUT_VARIABLE } from './text.ts';

const VARIABLE = /\$(?:\{(?:env:)?(\w+)\}|(?:env:)?([a-z_]\w*))/gi;
const REFUSES_UNSET = /\bset\s+(?:-\w+\s+)*(?:-[a-z]*u|-[a-z]*o\s+nounset)|^#!.* -[a-z]*u|\bSet-StrictMode\b/;

/** The text of the script up to the end of the command that is being read, without its quotes. */
function textSoFar({ source, span }: Scope): string {
  const at = source.lastIndexOf(span);
  return (at < 0 ? source : source.slice(0, at + span.length)).replace(/["']/g, '');
}

/** Whether the script has tested the variable, or gives it a value by a way that the walk does not follow. */
function isChecked(name: string, before: string): boolean {
  const tested = `(?:-[nzdef]|\\[|\\btest|Test-Path|\\bif ?\\()\\s*\\$\\{?(?:env:)?${name}\\b`;
  const filled = `\\b(?:read\\b[^;\\n]{0,80}|for|foreach ?\\() ?\\$?\\b${name}\\b`;
  return new RegExp(`\\$\\{${name}:?[?=]|${tested}|${filled}`).test(before);
}

function mayBeEmpty(name: string, file: Argument, scope: Scope): boolean {
  const before = textSoFar(scope);
  if (name !== OUTPUT_VARIABLE) return !REFUSES_UNSET.test(before) && !isChecked(name, before);
  const { found, tables } = scope.walk;
  const holders = [...scope.span.matchAll(/\$\{?(\w+)/g)].map(([, holder = '']) => holder);
  return (
    file.from.some((at) => tables.may_print_nothing.includes(found.effects[at]?.via ?? '')) &&
    holders.length > 0 &&
    !holders.some((holder) => isChecked(holder, before))
  );
}

/** Whether a path that is deleted with all below it would be far more than was meant, were its variables empty. */
export function isVastIfEmpty(file: Argument, { value }: Operand, scope: Scope): boolean {
  if (!value.includes('$') || (file.exact && file.text.includes('$'))) return false;
  const emptied = (text: string): string =>
    text.replace(VARIABLE, (whole, braced?: string, bare?: string) =>
      mayBeEmpty(braced ?? bare ?? '', file, scope) ? '' : whole,
    );
  const place = { ...scope.place, cwd: emptied(scope.place.cwd) };
  const text = emptied(file.text).replace(/^\\/, '/');
  if (text === '' || `${place.cwd}${text}`.includes('$')) return false;
  const { value: path, zone, classes = [] } = pathOperand(spellPath(text, place), scope.place, scope.walk.tables);
  if (classes.includes('whole_home') || isWholeWorkspace(path, scope.place) || /^(?:\w:)?\/\*?$/.test(path))
    return true;
  if (zone === 'ephemeral' || zone === 'workspace_local' || classes.includes('rebuildable')) return false;
  // `~/projects/$NAME` becomes the folder of all projects, but `$OUT/report` only a name that is unlikely to exist.
  const isParent = /\/\*?$/.test(text) && !file.text.startsWith('$');
  return isParent || (classes.includes('system') && !text.includes('*.')) || isInside(spellPath('~', place), path);
}

/** Says of a command with the behaviour `mirrors` what it mirrors onto. `first` is the index of its first effect. */
export function followMirror(first: number, { walk, place }: Scope): void {
  const effects = walk.found.effects.slice(first);
  const mirror = effects.find(({ operands }) => operands[0]?.classes?.join() === 'mirrors')?.operands[0];
  if (!mirror) return;
  const destination = effects.find(({ kind }) => kind === 'write')?.operands.find(({ role }) => role === 'path');
  mirror.classes?.push(destination ? 'mirrors_here' : 'mirrors_elsewhere');
  if (!destination) return;
  const { value } = destination;
  // A folder that is new, or that the session made, holds nothing of the user's.
  if (walk.world.disk.lacks?.(value) || walk.world.created.some((folder) => isInside(value, folder))) return;
  destination.classes?.push('mirrored', ...(isWholeWorkspace(value, place) ? ['whole_workspace'] : []));
}
