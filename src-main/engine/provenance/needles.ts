import type { Operand } from '../../../src-shared/effects.ts';
import { isInside } from '../paths.ts';
import type { Place } from '../place.ts';
import { plainText } from '../text/reveal.ts';

const MIN_NEEDLE = 4;
const MAX_POSITIONS = 16;

const continuesBefore = (text: string, at: number): boolean => /[\w-]$/.test(text.slice(Math.max(0, at - 1), at));
const continuesAfter = (text: string, at: number): boolean =>
  /^(?:[\w@-]|\.[a-z\d]{2,6}\b)/.test(text.slice(at, at + 8));

/** Whether `text` has this name by itself. In ".vscode/settings.json", "settings.json" is one file and no other. */
export const standsAlone = (name: string, text: string): boolean =>
  positionsOf(name, text).some((at) => !/\w\/$/.test(text.slice(Math.max(0, at - 2), at)));

/** Where `needle` stands in `text` as a whole value: "example.com" is not in "my-example.com". Both are lower-case. */
export function positionsOf(needle: string, text: string): number[] {
  const positions: number[] = [];
  for (let at = text.indexOf(needle); at !== -1; at = text.indexOf(needle, at + needle.length)) {
    if (continuesBefore(text, at) || continuesAfter(text, at + needle.length)) continue;
    if (positions.push(at) >= MAX_POSITIONS) break;
  }
  return positions;
}

function pathSpellings(path: string, { home, workspace }: Place): string[] {
  const below = (folder: string | null): string | undefined =>
    folder && path !== folder && isInside(path, folder) ? path.slice(folder.length + 1) : undefined;
  const name = path.slice(path.lastIndexOf('/') + 1);
  const inHome = below(home);
  return [
    path,
    below(workspace),
    inHome && (/[./]/.test(inHome) ? inHome : `~/${inHome}`),
    // "config" could be anything; "id_rsa" or "notes.txt" is that file.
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

export const needleOf = (text: string): string => plainText(text).toLowerCase().trim();

/** The ways in which a text could have named this operand. */
export const needlesOf = (operand: Operand, place: Place): string[] =>
  [...new Set(spellingsOf(operand, place).map(needleOf))].filter(({ length }) => length >= MIN_NEEDLE);
