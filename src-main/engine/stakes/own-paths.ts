// The user's `sensitive_paths`. They are read as a call's own paths are, in the place where the call runs.
import * as z from 'zod';
import { resolvePath, spellPath } from './paths.ts';
import type { Place } from './place.ts';
import { expandBraces } from '../text/braces.ts';
import { compilePathPattern, type PathPattern } from './path-patterns.ts';

/** The start of a path that says where it lies. Any other entry is a name, at any depth. */
const ANCHORED = /^(?:\/|~[\w.-]*(?:\/|$)|\.\.?\/|[a-z]:|file:\/)/i;
const KNOWN_VARIABLE =
  /^(?:\$HOME|\$\{HOME\}|%HOMEDRIVE%%HOMEPATH%|(?:%|\$(?:env:)?)(?:USERPROFILE|(?:LOCAL)?APPDATA)%?)(?=\/|$)/i;
const VARIABLE = /\$\{\w+\}|\$(?:env:)?[a-z_]\w*(?=\/|$)|%\w+%/i;

export const ownPathSchema = z
  .string()
  .trim()
  // A backslash parts folders, except where a shell put it before a space.
  .transform((entry) => entry.replace(/\\(?= )/g, '').replaceAll('\\', '/'))
  .transform((entry) => entry.replace(/(?<=.)\/(?:\*\*)?$/, ''))
  .refine((entry) => !entry.replace(/^\*\*\//, '').includes('**'), '** stands only at the start or the end of a path.');

/** Why an entry cannot guard what its writer meant, if it cannot. */
export function faultOfOwnPath(entry: string): string | undefined {
  if (/^[.*/]*$/.test(entry)) return `"${entry}" names no file or folder in particular`;
  const variable = VARIABLE.exec(entry.replace(KNOWN_VARIABLE, ''))?.[0];
  if (variable) return `Ember does not know the value of ${variable} in an agent's shell; write the path out`;
  if (/^(?!file:)[a-z][a-z\d+]+:\/\//i.test(entry)) return `${entry} is an address, not a path on this machine`;
  return /"|(?:^|\/)'.*'(?:\/|$)/.test(entry)
    ? `the quotes in ${entry} would be part of the name; leave them out`
    : undefined;
}

/** Each entry as it is spelt and with its links followed. A folder includes what is in it. */
export function ownPathPatterns(entries: readonly string[], place: Place): PathPattern[] {
  const fromWorkspace = { ...place, cwd: place.workspace ?? place.cwd };
  return entries
    .flatMap((entry) => expandBraces(entry) ?? [entry])
    .flatMap((entry) => {
      if (entry.startsWith('**/')) return [entry];
      const here = [spellPath(entry, fromWorkspace), resolvePath(entry, fromWorkspace)];
      // As in the shipped rules, `~` also stands for any other user's home.
      if (entry.startsWith('~/')) return [entry, ...here];
      return ANCHORED.test(entry) || KNOWN_VARIABLE.test(entry) ? here : [`**/${entry}`, ...here];
    })
    .flatMap((glob) => compilePathPattern(`${glob}/**`));
}
