import type { Operand } from '../../../src-shared/effects.ts';
import { needleOf } from '../text/names.ts';
import { isInside } from './paths.ts';
import type { Place } from './place.ts';

const MIN_NEEDLE = 4;

function pathSpellings(path: string, { home, workspace }: Place): string[] {
  const below = (folder: string | null): string | undefined =>
    folder && path !== folder && isInside(path, folder) ? path.slice(folder.length + 1) : undefined;
  const name = path.slice(path.lastIndexOf('/') + 1);
  const inHome = below(home);
  return [
    path,
    below(workspace),
    inHome && (/[./]/.test(inHome) ? inHome : `~/${inHome}`),
    // A bare name counts only if it is distinctive: "id_rsa" and "notes.txt" name a file, but "config" may not.
    /[._]/.test(name) ? name : undefined,
  ].filter((spelling) => spelling !== undefined);
}

function spellingsOf({ role, value, written }: Operand, place: Place): string[] {
  if (role === 'path') return pathSpellings(value.replace(/\/\*+$/, ''), place);
  if (role === 'package') return [value, value.replace(/(?<=.)(?:@|[=<>~]=).*$/, '')];
  if (role === 'account') return [value, value.replace(/[\s-]/g, ''), value.replace(/.{4}(?=.)/g, '$& ')];
  if (role !== 'url' && role !== 'host') return [value, written];
  const bare = (address: string): string =>
    address.replace(/^(?:[a-z+]+:\/\/)?(?:www\.)?|[?#].*$/gi, '').replace(/\/$/, '');
  return [bare(value), bare(written)];
}

/** The ways in which a text could have named this operand. */
export const needlesOf = (operand: Operand, place: Place): string[] =>
  [...new Set(spellingsOf(operand, place).map(needleOf))].filter(({ length }) => length >= MIN_NEEDLE);
