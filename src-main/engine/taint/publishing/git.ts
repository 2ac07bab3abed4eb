// Follows secrets from the working tree into git's index, its commits and a push.
import { posix } from 'node:path';
import * as z from 'zod';
import type { ToolCall } from '../../../../src-shared/events.ts';
import type { RunCommand } from '../../effects/shell/scope.ts';
import { OUTPUT } from '../../effects/shell/text.ts';
import type { Held, Secret } from '../../facts.ts';
import { isInside, resolvePath, spellPath } from '../../stakes/paths.ts';
import type { Place } from '../../stakes/place.ts';
import { covers, isListed } from './path-lists.ts';
import { realSecretsIn } from './real-secrets.ts';
import { entriesFor } from './tables.ts';
import { distinct, type Tracker, withoutPath } from './tracker.ts';

const MAX_COMMITS = 40;
const MESSAGE = 'its message';
const GLOBAL_VALUE_FLAG = /^(?:-[cC]|--(?:git-dir|work-tree|namespace))$/;
const VALUE_FLAG =
  /^(?:-[a-z]*[mF]|-[Cco]|--(?:message|file|author|date|fixup|trailer|source|push-option|repo|onto|path|replace-text))$/;
const GLOBAL_IGNORES = ['.config/git/ignore', '.gitignore_global', '.gitignore'];
const gitToolSchema = z.object({ repo_path: z.string().default('.'), files: z.array(z.string()).default([]) });

/** One git command, with the checkout that it works on. */
interface Git {
  tracker: Tracker;
  place: Place;
  top: string;
  words: string[];
  operands: string[];
  via: string;
  span: string;
}

const has = ({ words }: Git, flag: RegExp): boolean => words.some((word) => flag.test(word));
const pathsOf = ({ place, top }: Git, specs: string[]): string[] =>
  specs.map((spec) => resolvePath(spec.replace(/^:\//, `${top}/`).replace(/^\*(?=\.)/, '**/*'), place));

/** The top of the checkout. The disk also shows a repository that lies inside the workspace. */
export function topOf(place: Place, { context: { world } }: Tracker): string {
  const cwd = resolvePath(place.cwd, place);
  const top = resolvePath(world.checkoutOf(place), place);
  for (let folder = cwd; folder !== top && isInside(folder, top); folder = posix.dirname(folder)) {
    if (world.disk.lacks?.(`${folder}/.git`) === false) return folder;
  }
  return top;
}

export const commitKey = (hash: string): string => `commit ${hash.slice(0, 7)}`;

const branchOf = ({ tracker, top }: Git): string => tracker.now.checkouts[top]?.branch ?? '';

/** Worktrees share their branches. */
function keyOf({ tracker, top }: Git, branch: string): string {
  const { worktrees } = tracker.context.world;
  return worktrees.includes(top) && branch !== '' ? `${worktrees[0]} ${branch}` : `${top} ${branch}`;
}

function commitsOf(git: Git, branch = branchOf(git)): Held[][] {
  const { branches } = git.tracker.now;
  return (branches[keyOf(git, branch)] ?? branches[`${git.top} ${branch}`])?.commits ?? [];
}

function setCommits(git: Git, all: Held[][], branch = branchOf(git)): void {
  const first = all.findIndex(({ length }) => length > 0);
  const commits = first < 0 ? [] : all.slice(first);
  if (commits.length > MAX_COMMITS) commits.splice(0, 2, distinct(commits.slice(0, 2).flat()));
  if (commits.length + commitsOf(git, branch).length > 0) git.tracker.now.branches[keyOf(git, branch)] = { commits };
}

const inCommit = (commit: Held[] | undefined, path: string): Secret[] =>
  (commit ?? []).filter((held) => held.path === path).map(withoutPath);

function isIgnored(path: string, { tracker, top, place }: Git): boolean {
  const others = [`${top}/.git/info/exclude`, ...GLOBAL_IGNORES.map((name) => `${place.home}/${name}`)];
  const patterns = others.flatMap((file) => tracker.listAt(file)?.patterns ?? []);
  if (path.includes('/.git/') || isListed(posix.relative(top, path), patterns)) return true;

  return tracker.isIgnored(path, top, '.gitignore') ?? tracker.isUsuallyIgnored(path);
}

function stage(git: Git, specs: string[], { onlyTracked = false, forced = false }): void {
  const { tracker } = git;
  const excluded = pathsOf(
    git,
    specs.flatMap((spec) => /^:(?:[!^]|\(exclude\))(.+)/.exec(spec)?.[1] ?? []),
  );
  const wanted = specs.filter((spec) => !/^:[!^(]/.test(spec));
  for (const glob of wanted.length > 0 ? pathsOf(git, wanted) : [git.top]) {
    tracker.assume(glob);
    for (const [path, file] of tracker.filesAt(glob)) {
      const { held, staged, status, written, is_new } = file;
      if (held.length + staged.length === 0 || excluded.some((each) => covers(each, path))) continue;
      const isTracked = staged.length > 0 || status === 'changed';
      const isNamed = path === glob;
      const isLeftOut = (): boolean => {
        if (isNamed) return tracker.isIgnored(path, git.top, '.gitignore') === true;
        if (onlyTracked && (is_new || status === 'untracked' || !written)) return true;
        return status === 'clean' || isIgnored(path, git);
      };
      if (isTracked || forced || !isLeftOut()) tracker.update(path, { staged: tracker.carried(held) });
    }
  }
}

/** Puts the index, and with `alsoFiles` the working tree, back to the last commit. */
function restore(git: Git, specs: string[], alsoFiles: boolean): void {
  const last = commitsOf(git).at(-1);
  for (const glob of specs.length > 0 ? pathsOf(git, specs) : [git.top]) {
    for (const [path, file] of git.tracker.filesAt(glob)) {
      const staged = inCommit(last, path);
      const isUntracked = file.staged.length === 0 && (file.is_new || file.sensitive || !file.written);
      const held = alsoFiles && !isUntracked ? staged : file.held;
      if (file.staged.length + staged.length > 0 || held !== file.held) git.tracker.update(path, { staged, held });
    }
  }
}

function commit(git: Git): void {
  const { tracker, operands, top } = git;
  if (has(git, /^--dry-run$/)) return;
  if (has(git, /^(?:-[a-z]*a[a-z]*|--all)$/)) stage(git, [], { onlyTracked: true });
  if (operands.length > 0) stage(git, operands, { onlyTracked: true });
  const commits = commitsOf(git);
  const named = pathsOf(git, operands);
  const tree = tracker.filesAt(top).flatMap(([path, { staged }]) => {
    const isTaken = named.length === 0 || named.some((glob) => covers(glob, path));
    return (isTaken ? staged : inCommit(commits.at(-1), path)).map((secret) => ({ ...secret, path }));
  });
  const message = realSecretsIn(git.words.join(' '), 'ordinary', tracker).map((secret) => ({
    ...secret,
    path: MESSAGE,
  }));
  const isAmended = has(git, /^--amend$/);
  if (isAmended && has(git, /^--no-edit$/))
    message.push(...(commits.at(-1) ?? []).filter(({ path }) => path === MESSAGE));
  setCommits(git, [...(isAmended ? commits.slice(0, -1) : commits), tracker.carried([...tree, ...message])]);
}

function reset(git: Git): void {
  const [first = 'HEAD', ...others] = git.operands;
  const back = /^(?:HEAD|@)(?:~(\d+)|([~^]*))$/.exec(first);
  const isRevision =
    back !== null ||
    has(git, /^--(?:soft|mixed|hard|keep)$/) ||
    /^(?:[\da-f]{7,40}[~^]?\d*|(?:origin|upstream)\/.+|main|master|@\{.*|\$.*)$/.test(first);
  const specs = isRevision ? others : git.operands;
  if (isRevision && specs.length === 0) {
    const commits = commitsOf(git);
    // Any other revision is taken to lie before the secret, since that is why one resets.
    const undone = back ? Number(back[1] ?? back[2]?.length) : commits.length;
    setCommits(git, commits.slice(0, Math.max(0, commits.length - undone)));
  }
  if (!has(git, /^--soft$/)) restore(git, specs, has(git, /^--hard$/));
}

function switchTo(git: Git, branch: string, commits: Held[][]): void {
  const { tracker, top } = git;
  const paths = [...(commitsOf(git).at(-1) ?? []), ...(commits.at(-1) ?? [])].map(({ path }) => path);
  const isSame = commits === commitsOf(git);
  tracker.now.checkouts[top] = { branch };
  setCommits(git, commits);
  for (const path of isSame ? [] : paths.filter((each) => each !== MESSAGE)) {
    const held = inCommit(commits.at(-1), path);
    tracker.update(path, { held, staged: held });
  }
}

function checkout(git: Git): void {
  const { words, operands, tracker } = git;
  const created = words.find((_, at) => /^(?:-[bBcC]|--create|--orphan)$/.test(words[at - 1] ?? ''));
  const [name, base] = created ? [created, operands.find((each) => each !== created)] : operands;
  if (created) {
    const from = has(git, /^--orphan$/) ? [] : commitsOf(git, base === 'HEAD' ? undefined : base);
    return switchTo(git, created, from);
  }
  const isOfFiles =
    git.via === 'git checkout' &&
    (words.includes('--') ||
      operands.length > 1 ||
      pathsOf(git, operands).some((each) => tracker.filesAt(each).length > 0));
  if (isOfFiles) restore(git, operands, true);
  else if (name && name !== branchOf(git) && !/\.[a-z]+$/.test(name)) switchTo(git, name, commitsOf(git, name));
}

function merge(git: Git): void {
  const merged = git.operands.flatMap((branch) => (branch === branchOf(git) ? [] : commitsOf(git, branch)));
  for (const { path } of merged.at(-1) ?? []) {
    const held = inCommit(merged.at(-1), path);
    if (path !== MESSAGE) git.tracker.update(path, { held, staged: held });
  }
  if (merged.length > 0 && !has(git, /^--squash$/)) setCommits(git, [...commitsOf(git), ...merged]);
}

function cherryPick(git: Git): void {
  const { tracker, operands } = git;
  const picked = operands.flatMap(
    (name) => tracker.now.builds[commitKey(name)]?.held ?? commitsOf(git, name).at(-1) ?? [],
  );
  for (const { path } of picked) {
    if (path !== MESSAGE) tracker.update(path, { held: inCommit(picked, path), staged: inCommit(picked, path) });
  }
  if (picked.length > 0) setCommits(git, [...commitsOf(git), distinct([...(commitsOf(git).at(-1) ?? []), ...picked])]);
}

/** All stashes are taken as one. */
function stash(git: Git): void {
  const { tracker, top, operands } = git;
  const [action = 'push', ...specs] = operands;
  const key = `stash ${top}`;
  const stashed = tracker.now.builds[key]?.held ?? [];
  if (action === 'pop' || action === 'apply') {
    for (const { path } of stashed) tracker.update(path, { held: inCommit(stashed, path) });
  }
  if ((action === 'pop' || action === 'drop' || action === 'clear') && stashed.length > 0)
    tracker.now.builds[key] = { held: [] };
  if (action !== 'push' && action !== 'save') return;
  const before = tracker.heldAt(top);
  restore(git, action === 'push' ? specs : [], true);
  for (const { path } of has(git, /^(?:-u|--include-untracked)$/) && specs.length === 0 ? before : []) {
    if (!isIgnored(path, git)) tracker.update(path, { held: inCommit(commitsOf(git).at(-1), path) });
  }
  const gone = before.filter(({ path }) => tracker.now.files[path]?.held.length === 0);
  if (gone.length > 0) tracker.now.builds[key] = { held: distinct([...stashed, ...gone]) };
}

function remove(git: Git): void {
  for (const [path] of pathsOf(git, git.operands).flatMap((glob) => git.tracker.filesAt(glob))) {
    git.tracker.update(path, {
      staged: [],
      status: undefined,
      is_new: true,
      ...(!has(git, /^--cached$/) && { held: [] }),
    });
  }
}

function move(git: Git): void {
  const sources = pathsOf(git, git.operands);
  const target = sources.pop() ?? '';
  for (const source of sources) {
    for (const [path, { held, staged }] of git.tracker.filesAt(source)) {
      const isIntoFolder = path === source && !posix.basename(target).includes('.');
      const moved = isIntoFolder ? posix.join(target, posix.basename(path)) : target + path.slice(source.length);
      git.tracker.update(path, { held: [], staged: [] });
      git.tracker.update(moved, { held, staged, written: true });
    }
  }
}

/** History is rewritten in ways that cannot be followed, mostly to take a secret out. Only the files' last state stays. */
function rewrite(git: Git): void {
  setCommits(git, git.via === 'git rebase' ? commitsOf(git).slice(-1) : []);
  if (git.via !== 'git rebase') restore(git, [], true);
}

function push(git: Git): void {
  const { tracker, operands } = git;
  if (has(git, /^(?:-n|--dry-run|-d|--delete)$/) || /^(?:[./~]|file:)/.test(operands[0] ?? '')) return;
  const current = branchOf(git);
  const sources =
    operands.length > 1 ? operands.slice(1).map((spec) => spec.replace(/^\+|refs\/heads\/|:.*/g, '')) : ['HEAD'];
  const commits = sources.filter(Boolean).flatMap((name) => {
    const own = commitsOf(git, name);
    // A tag, a variable, or a branch whose name the session has not shown, may well be the current one.
    const mayBeCurrent = /^(?:HEAD|@)$|\$|^v?\d/.test(name) || (current === '' && own.length === 0);
    return mayBeCurrent ? commitsOf(git) : own;
  });
  const all = Object.entries(tracker.now.branches).flatMap(([key, each]) =>
    has(git, /^--(?:all|mirror|branches)$/) &&
    key.startsWith(keyOf(git, current).slice(0, -current.length || undefined))
      ? each.commits
      : [],
  );
  tracker.expose([...commits, ...all].flat().reverse(), 'pushed', git.via, git.span);
}

function add(git: Git): void {
  if (has(git, /^(?:-[a-zA-Z]*[nN]|--dry-run|--intent-to-add)$/)) return;
  const onlyTracked = has(git, /^(?:-u|--update|-p|--patch)$/);
  // A list of files that a program prints could be any of those that have changed.
  const specs = git.operands.some((spec) => spec.includes(OUTPUT)) ? [] : git.operands;
  if (git.operands.length === 0 && !onlyTracked && !has(git, /^(?:-[a-z]*A[a-z]*|--all)$/)) return;
  stage(git, specs, { onlyTracked, forced: has(git, /^(?:-[a-zA-Z]*f[a-zA-Z]*|--force)$/) });
}

const SUBCOMMANDS = new Map<string, (git: Git) => void>(
  Object.entries({
    add,
    stage: add,
    commit,
    reset,
    checkout,
    switch: checkout,
    merge,
    'cherry-pick': cherryPick,
    stash,
    rm: remove,
    mv: move,
    push,
    'filter-repo': rewrite,
    'filter-branch': rewrite,
    rebase: (git: Git) => has(git, /^(?:-i|--interactive|--autosquash|--onto)$/) && rewrite(git),
    restore: (git: Git) =>
      restore(git, git.operands, !has(git, /^(?:-S|--staged)$/) || has(git, /^(?:-W|--worktree)$/)),
  }),
);

/** `branch` is the current one, where the user's world shows it. */
function run(
  all: string[],
  command: Pick<RunCommand, 'place' | 'span' | 'branch'>,
  tracker: Tracker,
  via?: string,
): void {
  const start = all.findIndex((word, at) => !word.startsWith('-') && !GLOBAL_VALUE_FLAG.test(all[at - 1] ?? ''));
  const [subcommand = '', ...words] = all.slice(start);
  const follow = SUBCOMMANDS.get(subcommand);
  if (!follow) return;
  const folders = all.slice(0, start).filter((_, at) => all[at - 1] === '-C');
  const place = folders.reduce((at, folder) => ({ ...at, cwd: spellPath(folder, at) }), command.place);
  const operands = words.filter((word, at) => !word.startsWith('-') && !VALUE_FLAG.test(words[at - 1] ?? ''));
  const top = topOf(place, tracker);
  const git = { tracker, place, top, words, operands, via: via ?? `git ${subcommand}`, span: command.span };

  const branch = folders.length === 0 && command.branch;
  if (branch && branch !== branchOf(git)) {
    const unnamed = branchOf(git) === '' ? commitsOf(git) : [];
    if (unnamed.length > 0) setCommits(git, []);
    switchTo(git, branch, unnamed.length > 0 ? unnamed : commitsOf(git, branch));
  }
  follow(git);
}

export function followGit(command: RunCommand, tracker: Tracker): void {
  const words = command.args.map(({ text }) => text);
  if (command.name === 'git') run(words, command, tracker);
  else if (entriesFor(command, tracker.tables.branch_pushers).length > 0) {
    run(['push'], command, tracker, [command.name, ...words.slice(0, 2)].join(' '));
  }
}

/** A server's tool such as `git_add` does what the command of that name does. Returns whether the tool is one. */
export function followGitTool({ tool, input }: ToolCall, tracker: Tracker): boolean {
  const subcommand = /git_(add|commit|reset|push)$/i.exec(tool)?.[1];
  const given = subcommand && gitToolSchema.safeParse(input).data;
  if (!given) return false;
  const command = { place: tracker.context.place, span: tool, branch: undefined };
  run(['-C', given.repo_path, subcommand, ...given.files], command, tracker, tool);
  return true;
}
