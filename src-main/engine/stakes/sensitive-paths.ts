// The user's `sensitive_paths`. Each is resolved like a path in a call, from that session's home and workspace.
import * as z from 'zod';
import { resolvePath, spellPath } from './paths.ts';
import type { Place } from './place.ts';
import { expandBraces } from '../text/braces.ts';
import { compilePathPattern, type PathPattern } from './path-patterns.ts';

/** An entry that starts like this names one place. Any other entry is a name that matches at any depth. */
const ANCHORED = /^(?:\/|~[\w.-]*(?:\/|$)|\.\.?\/|[a-z]:|file:\/)/i;
const KNOWN_VARIABLE =
  /^(?:\$HOME|\$\{HOME\}|%HOMEDRIVE%%HOMEPATH%|(?:%|\$(?:env:)?)(?:USERPROFILE|(?:LOCAL)?APPDATA)%?)(?=\/|$)/i;
const VARIABLE = /\$\{\w+\}|\$(?:env:)?[a-z_]\w*(?=\/|$)|%\w+%/i;

export const sensitivePathSchema = z
  .string()
  .trim()
  // A backslash separates folders, unless it escapes a space.
  .transform((entry) => entry.replace(/\\(?= )/g, '').replaceAll('\\', '/'))
  .transform((entry) => entry.replace(/(?<=.)\/(?:\*\*)?$/, ''))
  .refine((entry) => !entry.replace(/^\*\*\//, '').includes('**'), '** stands only at the start or the end of a path.');

/** Why an entry cannot guard what its writer meant, if it cannot. */
export function faultOfSensitivePath(entry: string): string | undefined {
  if (/^[.*/]*$/.test(entry)) return `"${entry}" names no file or folder in particular`;
  const variable = VARIABLE.exec(entry.replace(KNOWN_VARIABLE, ''))?.[0];
  if (variable) return `Ember does not know the value of ${variable} in an agent's shell; write the path out`;
  if (/^(?!file:)[a-z][a-z\d+]+:\/\//i.test(entry)) return `${entry} is an address, not a path on this machine`;
  return /"|(?:^|\/)'.*'(?:\/|$)/.test(entry)
    ? `the quotes in ${entry} would be part of the name; leave them out`
    : undefined;
}

/** Each entry as it is spelt and with its links followed. A folder includes what is in it. */
export function sensitivePathPatterns(entries: readonly string[], place: Place): PathPattern[] {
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
