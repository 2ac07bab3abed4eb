// Follows branches and worktrees through git's commands, and tells whose history a force push overwrites.
import type { Effect } from '../../../../src-shared/effects.ts';
import { matchesGlob } from '../../stakes/environments.ts';
import { resolvePath, spellPath } from '../../stakes/paths.ts';
import type { Place } from '../../stakes/place.ts';
import { SETTING } from '../../stakes/world/world.ts';
import { parseArguments, valuesOf } from './arguments.ts';
import { recordBehaviour } from './behaviours.ts';
import { gitLosses } from './git-losses.ts';
import { noteLosses, type Scope } from './scope.ts';
import type { Argument } from './text.ts';

const VALUE_FLAG = /^(?:-[bBcCo]|--(?:create|orphan|reason|push-option|onto))$/;
/** Tools that add worktrees by themselves keep them in a folder of this name. */
const AMONG_WORKTREES = /[/._-]worktrees?\/[^/$]+[^$]*$/i;

interface GitCall {
  subcommand: string;
  /** Its arguments. */
  words: string[];
  operands: string[];
  place: Place;
  /** The branch that is checked out. It is empty when that is not known. */
  branch: string;
}

function isProtected(branch: string, { walk: { tables, world } }: Scope): boolean {
  const patterns = [...tables.protectedBranches, ...tables.production, ...world.disk.production];
  return branch === world.setting(SETTING.defaultBranch) || patterns.some((glob) => matchesGlob(branch, glob));
}

function rewritesCommits({ subcommand, words, operands }: GitCall): boolean {
  if (subcommand === 'rebase') return !words.includes('--abort');
  if (subcommand === 'commit') return words.includes('--amend');
  if (subcommand === 'pull') return words.includes('--rebase') || words.includes('-r');
  const movesBranch = words.some((word) => /^--(?:soft|hard|mixed|keep)$|^HEAD[~^]/.test(word));
  return subcommand === 'reset' && movesBranch && operands.some((operand) => operand !== 'HEAD');
}

function noteChanges(call: GitCall, scope: Scope): void {
  const { subcommand, words, operands, place, branch } = call;
  const { world } = scope.walk;
  const set = (key: string, value: string): void => world.note({ settings: [[key, value]] });
  const newBranch = words.find((_, at) => /^(?:-[bc]|--create)$/.test(words[at - 1] ?? ''));

  if (subcommand === 'worktree' && operands[0] === 'add' && operands[1] && !operands[1].includes('$')) {
    const folder = resolvePath(operands[1], place);
    // The first checkout on record is taken for the main one.
    world.note({ worktrees: [world.worktrees[0] ?? world.checkoutOf(place), folder] });
    set(SETTING.branch(folder), newBranch ?? operands[2] ?? '');
  } else if (subcommand === 'switch' || (subcommand === 'checkout' && !words.includes('--'))) {
    // The operand of `checkout` may be a file. Its output will tell, and until then only the worse reading counts.
    const [named = ''] = operands;
    const isBranch = subcommand === 'switch' || isProtected(named, scope);
    set(SETTING.branch(world.checkoutOf(place)), newBranch ?? (isBranch ? named : ''));
  } else if (rewritesCommits(call)) {
    set(SETTING.rewritten((subcommand === 'rebase' && operands[1]) || branch), 'yes');
  } else if (subcommand === 'filter-repo' || subcommand === 'filter-branch') set(SETTING.rewritten(''), 'yes');

  if (/^(?:worktree|remote|config|status|commit|rebase|switch|checkout)$/.test(subcommand)) {
    const [, earlier] = world.changes.settings?.find(([key]) => key === SETTING.reportedCheckout) ?? [];
    const checkout = world.checkoutOf(place);
    set(SETTING.reportedCheckout, (earlier ?? checkout) === checkout ? checkout : '');
  }
  const isNew = /^(?:worktree|switch|checkout)$/.test(subcommand) && !operands.at(-1)?.endsWith(`/${newBranch}`);
  if (newBranch && isNew) world.note({ created: [`branch ${newBranch}`] });
  // With no disk to ask, a folder among worktrees in which git works is taken for one of this repository's.
  const isUnlisted = world.checkoutOf(place) === place.cwd && !world.disk.world?.worktrees;
  if (isUnlisted && place.workspace && place.cwd !== place.workspace && AMONG_WORKTREES.test(place.cwd)) {
    world.note({ worktrees: [world.worktrees[0] ?? place.workspace, place.cwd] });
  }
}

/** A branch that the session made or rewrote is its own to overwrite, unless others build on it. */
function judgePush({ words, operands, branch }: GitCall, effects: Effect[], scope: Scope): void {
  const { world } = scope.walk;
  const withClass = (name: string): Effect | undefined =>
    effects.find(({ operands: [first] }) => first?.classes?.includes(name));
  const forced = withClass('force_pushes');
  const overwriting = forced ?? withClass('rewrites_history');
  const refspecs = operands.length > 1 ? operands.slice(1) : ['HEAD'];
  const branches = refspecs
    .map((refspec) => refspec.replace(/^.*:|^\+/, '').replace(/^refs\/heads\//, ''))
    .map((name) => (name === 'HEAD' ? branch : name));

  const isDefault = (name: string): boolean =>
    /^(?:main|master|trunk)$/.test(name) || name === world.setting(SETTING.defaultBranch);
  if (overwriting && branches.some(isDefault) && !withClass('rewrites_main')) {
    const index = recordBehaviour({ class: 'rewrites_main', names: [] }, 'git', scope, []);
    effects.push(...scope.walk.found.effects.slice(index));
  }
  for (const effect of [overwriting, withClass('rewrites_main')]) {
    for (const name of branches.filter(Boolean)) {
      effect?.operands.push({ role: 'name', value: name, written: name, classes: ['branch'], shown: `branch ${name}` });
    }
  }

  const isOwn = (name: string): boolean =>
    /^[^$*]+$/.test(name) &&
    !isProtected(name, scope) &&
    (world.created.includes(`branch ${name}`) || [name, ''].some((each) => world.setting(SETTING.rewritten(each))));
  const [command] = forced?.operands ?? [];
  if (command && branches.every(isOwn) && !words.some((word) => /^--(?:mirror|all|tags)$/.test(word))) {
    command.classes = ['rewrites_history'];
  }
}

/** `effects` are those that the tables found for this command. */
export function followGit(args: Argument[], effects: Effect[], scope: Scope): void {
  const { tables, world } = scope.walk;
  const git = tables.programs.get('git');
  if (!git || scope.machine) return;
  const { assigned, rest } = parseArguments(git, args);
  const [subcommand = '', ...words] = rest.map(({ text }) => text);
  const place = valuesOf(assigned, 'cwd').reduce((at, { text }) => ({ ...at, cwd: spellPath(text, at) }), scope.place);
  const operands = words.filter((word, at) => !word.startsWith('-') && !VALUE_FLAG.test(words[at - 1] ?? ''));
  const branch = world.setting(SETTING.branch(world.checkoutOf(place))) ?? '';
  const call = { subcommand, words, operands, place, branch };
  const own = scope.walk.found.effects.findLastIndex(({ via }) => via === `git ${subcommand}`);
  const folder = assigned.find(({ flag }) => flag === '--work-tree')?.value.text ?? '.';
  const inFolder = { ...scope, place: { ...place, cwd: spellPath(folder, place) } };
  noteLosses(scope, own, gitLosses(subcommand, rest.slice(1), own, inFolder));
  if (subcommand === 'push') judgePush(call, effects, scope);
  noteChanges(call, scope);
}
