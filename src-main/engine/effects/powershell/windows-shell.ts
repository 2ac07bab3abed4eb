// On Windows, a tool that is called Bash or shell may be Git Bash or PowerShell, and the call does not say which.
import type { SyntaxNode } from '@lezer/common';
import type { CallEffects, Effect, Trait } from '../../../../src-shared/effects.ts';
import { powerShellParser } from '../scripts/parsers.cjs';
import { parseIfValid, someNode } from '../scripts/syntax-tree.ts';
import { BUILTINS } from '../shell/builtins.ts';
import type { Scope } from '../shell/scope.ts';
import type { EffectTables } from '../tables.ts';
import { runPowerShell } from './launchers.ts';
import { inLowerCase, plainPowerShell } from './statements.ts';

/** A bare word that Git Bash would lose the backslashes of. */
const WINDOWS_PATH = /[\w:~.]\\[\w.*]|^[a-z]:\\$/;

/** Whether the text is valid PowerShell and has something in it that means nothing to Git Bash. */
function mayBePowerShell(command: string, { scriptLanguages, programs }: EffectTables): boolean {
  const text = inLowerCase(plainPowerShell(command));
  const tree = parseIfValid(powerShellParser(), text);
  const hasEscapedQuote = text.includes('\\"');
  const cmdlets = scriptLanguages.get('powershell')?.cmdlets;
  const isSignOfPowerShell = ({ name, from, to }: SyntaxNode): boolean => {
    const word = text.slice(from, to);
    if (name === 'Name') {
      const program = word.replaceAll('`', '').replace(/^.*\\/, '');
      return program === 'new-object' || (!!cmdlets?.has(program) && !programs.has(program) && !BUILTINS.has(program));
    }
    if (name === 'Variable') return /^\$\{?env:/.test(word);
    // To PowerShell `\"` ends a string, so the rest of a quoted script would pass for the weaker signs below.
    if (hasEscapedQuote) return word === '-recurse' || (name === 'String' && /^"(?:rmdir|rd|del) \/.*\\"$/.test(word));
    if (name === 'Bare') return WINDOWS_PATH.test(word) || /^-(?:recurse|outfile|uri)$/.test(word);
    if (name === 'BareRest') return /^\\[\w.*]/.test(word);
    if (name === 'Assignment') return word.startsWith('$');
    return name === 'Method' || (name === 'Invoke' && word === '&');
  };
  return tree !== undefined && someNode(tree, isSignOfPowerShell);
}

/** What makes two effects the same one. */
const identityOf = ({ kind, operands }: Effect): string =>
  JSON.stringify([kind, operands.map(({ value, role, classes }) => (role === 'command' && classes) || value)]);

/** These make an effect milder, so they hold only if both readings have them. */
const MILDER: ReadonlySet<Trait> = new Set(['fetch', 'listing', 'uses', 'assumed']);

function mergedTraits({ traits: first }: Pick<Effect, 'traits'>, { traits: second }: Pick<Effect, 'traits'>): Trait[] {
  if (first.includes('assumed')) return second;
  return [...new Set([...first, ...second])].filter(
    (trait) => !MILDER.has(trait) || (first.includes(trait) && second.includes(trait)),
  );
}

/** Adds the second reading to the first. An effect that both have is kept once, with all that either knows of it. */
function merge(found: CallEffects, start: number, second: CallEffects): void {
  const unmatched = Map.groupBy(
    found.effects.keys().drop(start),
    (at) => found.effects[at] && identityOf(found.effects[at]),
  );
  // Read as Bash, a cmdlet is an unknown program that is assumed to read its paths. Its real effect replaces that guess.
  const guessAt = (effect: Effect): number | undefined => {
    const reads = unmatched.get(identityOf({ ...effect, kind: 'read' }));
    return found.effects[reads?.[0] ?? -1]?.traits.includes('assumed') ? reads?.shift() : undefined;
  };
  const places = second.effects.map(
    (effect) =>
      unmatched.get(identityOf(effect))?.shift() ??
      guessAt(effect) ??
      found.effects.push({ ...effect, fed_by: undefined }) - 1,
  );
  for (const [at, { fed_by = [], ...effect }] of second.effects.entries()) {
    const place = places[at] ?? 0;
    const first = found.effects[place];
    const feeders = [...new Set([...(first?.fed_by ?? []), ...fed_by.flatMap((index) => places[index] ?? [])])];
    const traits = mergedTraits(first ?? effect, effect);
    found.effects[place] = {
      ...first,
      ...effect,
      traits,
      fed_by: feeders.length > 0 ? feeders.sort((a, b) => a - b) : undefined,
    };
  }
  found.unreadable.push(
    ...second.unreadable.filter(({ detail }) => !found.unreadable.some((each) => each.detail === detail)),
  );
  if (second.cwd) found.cwd = second.cwd;
}

/**
 * Reads a command as Git Bash would and, where it may be PowerShell, as that too.
 * `other` is a second scope like `scope`, with effects of its own.
 */
export function readInBothShells(command: string, scope: Scope, other: Scope, readAsBash: () => void): void {
  const { found, tables } = scope.walk;
  const [effects, unknowns] = [found.effects.length, found.unreadable.length];
  readAsBash();
  if (!mayBePowerShell(command, tables)) return;
  // Valid PowerShell is not malformed, whatever Git Bash would make of it.
  found.unreadable = found.unreadable.filter(({ reason }, at) => at < unknowns || reason !== 'malformed');
  try {
    runPowerShell(command, 'PowerShell', other);
  } finally {
    merge(found, effects, other.walk.found);
  }
}
