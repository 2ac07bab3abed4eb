// Reads a git command by the `git` table of rules/losses.yaml, and says what uncommitted work it would destroy.
import type { GitLoss, GitWork, Loss } from '../../../../src-shared/losses.ts';
import type { LossTables } from '../loss-tables.ts';
import { isTemporary, lossesOfDeleting, targetOf, unknownLoss } from '../losses.ts';
import type { Scope } from './scope.ts';
import { type Argument, literal, partOf } from './text.ts';

const TAKES_VALUE = /^(?:-[bBcCes]|--(?:create|force-create|orphan|exclude|source|pathspec-from-file))$/;
const DRY_RUN = ['-n', '--dry-run', '-h', '--help'];

interface GitArguments {
  /** Short flags are apart, and each is there as often as it was given. */
  flags: string[];
  values: [flag: string, value: Argument][];
  operands: Argument[];
  /** Undefined if there is no `--`. */
  afterDashes?: Argument[];
}

function parse(words: Argument[]): GitArguments {
  const parsed: GitArguments = { flags: [], values: [], operands: [] };
  const pending = words.toReversed();
  const take = (flag: string, attached: string, word: Argument): void => {
    parsed.flags.push(flag);
    const value = TAKES_VALUE.test(flag) && (attached ? partOf(word, attached) : pending.pop());
    if (value) parsed.values.push([flag, value]);
  };
  for (let word = pending.pop(); word; word = pending.pop()) {
    const { text } = word;
    if (text === '--') return { ...parsed, afterDashes: pending.reverse() };
    if (text.startsWith('--')) take(text.replace(/=.*/s, ''), text.replace(/^[^=]*=?/, ''), word);
    else if (!/^-./.test(text)) parsed.operands.push(word);
    else {
      for (let at = 1; at < text.length; at++) {
        take(`-${text[at]}`, text.slice(at + 1), word);
        if (TAKES_VALUE.test(`-${text[at]}`)) break;
      }
    }
  }
  return parsed;
}

function entriesFor(subcommand: string, { flags, operands }: GitArguments, { git }: LossTables): LossTables['git'] {
  const forces = flags.filter((flag) => flag === '-f' || flag === '--force').length;
  const has = (flag: string): boolean => (flag === '-ff' ? forces > 1 : flags.includes(flag));
  if (DRY_RUN.some(has)) return [];
  return git.filter(
    ({ command: [first, second], with: needed, without = [] }) =>
      first === subcommand &&
      (second === undefined || second === operands[0]?.text) &&
      (needed?.some(has) ?? true) &&
      !without.some(has),
  );
}

/** What earlier commands of the call have put where this one destroys it: in the index, or in the stash. */
function putAtRisk(takes: GitWork[], own: number, { walk }: Scope): GitWork[] {
  const earlier = walk.found.effects.slice(0, own);
  const ran = (command: string): boolean => earlier.some(({ via }) => via === `git ${command}`);
  const isStashed = (takes.includes('stash') || takes.includes('stashes')) && ran('stash');
  if (isStashed) return ['changed', 'staged', 'untracked', 'folders'];
  const isAdded = takes.includes('staged') && takes.includes('changed') && ran('add') && !ran('commit');
  return isAdded ? ['untracked', 'folders'] : [];
}

const isComputed = ({ text, exact }: Argument): boolean => !exact && text.includes('$');

/** `own` is the index of the command's effect, and `scope` is in the folder where git runs. */
export function gitLosses(subcommand: string, words: Argument[], own: number, scope: Scope): Loss[] {
  const given = parse(words);
  const entries = entriesFor(subcommand, given, scope.walk.tables.losses);
  const form = entries.find((entry) => entry.operands)?.operands;
  const operands = given.operands.slice((entries[0]?.command.length ?? 1) - 1);
  if (form === 'worktree') return operands.flatMap((folder) => lossesOfDeleting(folder, true, scope));
  const takes = entries.flatMap((entry) => entry.takes);
  if (takes.length === 0) return [];

  const valuesOf = (...flags: string[]): Argument[] =>
    given.values.filter(([flag]) => flags.includes(flag)).map(([, value]) => value);
  const isAmbiguous = form === 'revision_or_paths' && !given.afterDashes;
  const isListedElsewhere = given.flags.includes('--pathspec-from-file');
  // A lone operand of `checkout` that is computed is nearly always a branch.
  if (isAmbiguous && !isListedElsewhere && operands.length < 2 && operands.every(isComputed)) return [];
  const paths = [...(form === 'paths' || isAmbiguous ? operands : []), ...(given.afterDashes ?? [])];
  const [revision] = form === 'paths' ? valuesOf('-s', '--source') : form ? operands : [];
  // `git clean` goes into the folders that it is given by name.
  if (takes.some((work) => work === 'untracked' || work === 'ignored') && paths.length > 0) takes.push('folders');

  const { path: folder, is } = targetOf(literal('.'), scope.place);
  if (is === 'unknown') {
    const loss = unknownLoss(folder.slice(folder.indexOf('$')), folder, scope);
    return paths.every(({ text }) => text === '.') && takes.some((work) => work !== 'staged') ? [loss] : [];
  }
  const loss: GitLoss = {
    kind: 'git',
    folder,
    takes: [...new Set([...takes, ...putAtRisk(takes, own, scope)])],
    // `find` writes `**` for any number of folders, which to git is at least one.
    pathspecs: paths.some(isComputed) ? [] : paths.map(({ text }) => text.replace('/**/', '/*')),
    spares: valuesOf('-e', '--exclude').map(({ text }) => text),
    revision: revision?.text,
    isOptional: isTemporary(folder, scope),
  };
  // A computed entry of the stash may be any.
  if (revision && isComputed(revision) && takes.includes('stash')) loss.takes.push('stashes');
  return [loss];
}
