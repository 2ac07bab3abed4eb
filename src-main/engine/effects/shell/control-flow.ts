import type { AndOr, Case, CompoundList, For, If, Select, Statement, While } from 'unbash';
import { branchOf, inEveryState, joinBranches, riskyFoldersOf } from './branches.ts';
import { repeatedly, type Scope, subshell } from './scope.ts';
import { joinTexts, NOTHING, type Text, unknownOutput } from './text.ts';
import { expandWord, runSubstitutions } from './words.ts';

export type Runnable = Statement | Statement['command'] | CompoundList;

/** Walks a node in the given shell, and returns what it prints. */
type Run = (node: Runnable, scope: Scope) => Text;

/** Steps that prepare a folder. A script that enters the folder after them is taken to get there. */
const EXPECTED_TO_SUCCEED =
  /^(?:cd|pushd|mkdir|rm|cp|mv|tar|unzip|git (?:clone|init|worktree)|echo|export|\w+=\S*)(?:\s|$)/;

const textOf = ({ pos, end }: { pos: number; end: number }, scope: Scope): string => scope.source.slice(pos, end);

function joined(scope: Scope, ...branches: (Scope | undefined)[]): Scope {
  const result = branchOf(scope);
  joinBranches(
    result,
    branches.filter((branch) => branch !== undefined),
  );
  return result;
}

/** `a && b || c`: each command runs in the states in which the ones before it may have succeeded, or failed. */
export function runAndOr({ commands, operators }: AndOr, scope: Scope, run: Run): Text {
  const outputs: Text[] = [];
  /** The states in which the list may end early, because the command before an `&&` failed. */
  let cutShort: { state: Scope; isUnlikely: boolean }[] = [];
  let succeeded = subshell(scope);
  let failed: Scope[] = [];
  for (const [index, command] of commands.entries()) {
    const isFallback = operators[index - 1] === '||';
    const before = isFallback ? joined(scope, ...failed) : succeeded;
    const after = index === 0 ? subshell(before) : branchOf(before);
    outputs.push(run(command, after));
    // A command that fails may have changed nothing: a failed `cd` stays where it was.
    const unchanged = operators.includes('||', index) ? [before] : [];
    failed = [...(isFallback ? [] : failed), ...unchanged, after];
    succeeded = isFallback ? joined(scope, succeeded, after) : after;
    if (isFallback) cutShort = [];
    if (operators[index] === '&&')
      cutShort.push({ state: after, isUnlikely: EXPECTED_TO_SUCCEED.test(textOf(command, scope)) });
  }
  const ends = cutShort.map(({ state, isUnlikely }) =>
    isUnlikely ? { ...state, place: succeeded.place, otherFolders: riskyFoldersOf(state) } : state,
  );
  joinBranches(scope, [...ends, succeeded]);
  return joinTexts(outputs);
}

export function runIf(node: If, scope: Scope, run: Run): Text {
  const outputs: Text[] = [];
  const ends: Scope[] = [];
  let untaken = subshell(scope);
  for (const { clause, then } of [node, ...node.elif]) {
    const tested = subshell(untaken);
    outputs.push(run(clause, tested));
    const taken = branchOf(tested);
    outputs.push(run(then, taken));
    ends.push(taken);
    untaken = joined(scope, untaken, tested);
  }
  if (node.else) outputs.push(run(node.else, untaken));
  joinBranches(scope, node.else ? [...ends, untaken] : [untaken, ...ends]);
  return joinTexts(outputs);
}

export function runCase(node: Case, scope: Scope, input: Text, run: Run): Text {
  for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) runSubstitutions(word, scope, input);
  const ends = [subshell(scope)];
  let fallsFrom: Scope | undefined;
  const outputs = node.items.map(({ body, terminator = ';;' }) => {
    const taken = joined(scope, scope, fallsFrom);
    const output = run(body, taken);
    ends.push(taken);
    fallsFrom = terminator === ';;' ? undefined : taken;
    return output;
  });
  joinBranches(scope, ends);
  return joinTexts(outputs);
}

/** Runs a loop's turn or a function's body, which `break`, `continue` or `return` may leave at any point. */
export function withEarlyLeaving(scope: Scope, kind: keyof Scope['leftEarly'], body: () => Text): Text {
  const outer = scope.leftEarly;
  const left: Scope[] = [];
  scope.leftEarly = { ...outer, [kind]: left };
  const output = body();
  scope.leftEarly = outer;
  if (left.length > 0) joinBranches(scope, [...left, subshell(scope)]);
  return output;
}

const exactValuesOf = ({ variables, place }: Scope, names: string[]): string =>
  JSON.stringify([place.cwd, names.map((name) => variables.get(name)?.map(({ text, exact }) => exact && text))]);

/** A loop that ends as soon as its one command has worked only retries it. */
function runInLoop(part: Runnable, scope: Scope, run: Run): Text {
  const text = textOf(part, scope);
  const isUntil = text.startsWith('!') || scope.source.endsWith('until ', part.pos);
  const isRetry = isUntil ? !text.includes('|') : /\b(?:break|exit)\b/.test(text);
  return isRetry ? run(part, scope) : repeatedly(scope, () => run(part, scope));
}

/** A loop with no known number of turns. A second turn is walked if the first has changed what it started from. */
export function runRepeatedly(parts: readonly Runnable[], scope: Scope, run: Run): Text {
  const names = scope.variables.names();
  const turn = (): Text => {
    const state = branchOf(scope);
    const output = withEarlyLeaving(state, 'loop', () => joinTexts(parts.map((part) => runInLoop(part, state, run))));
    joinBranches(scope, [subshell(scope), state]);
    return output;
  };
  const start = exactValuesOf(scope, names);
  const first = turn();
  if (exactValuesOf(scope, names) !== start) turn();
  return first;
}

export const runWhile = ({ clause, body }: While, scope: Scope, run: Run): Text =>
  runRepeatedly([clause, body], scope, run);

export function runFor(node: For | Select, scope: Scope, input: Text, run: Run): Text {
  const items: Text[] = [];
  const text = node.wordlist?.map((word) => word.text).join(' ') ?? '$@';
  let mayBeEmpty = false;
  inEveryState(scope, { text }, (state) => {
    const words = node.wordlist?.flatMap((word) => expandWord(word, state, input)) ?? state.variables.get('@') ?? [];
    mayBeEmpty ||= words.every(({ exact }) => !exact);
    const known = new Set(items.map((item) => item.text));
    items.push(...words.filter((word) => !known.has(word.text)));
    return NOTHING;
  });
  const ends = mayBeEmpty ? [subshell(scope)] : [];
  const mayStopEarly = /\bbreak\b/.test(textOf(node.body, scope));
  const state = mayBeEmpty ? branchOf(scope) : subshell(scope);
  const outputs = (items.length > 0 ? items : [unknownOutput([])]).map((item) => {
    state.variables.set(node.name.value, [item]);
    const turn = (): Text => (item.exact ? run(node.body, state) : runInLoop(node.body, state, run));
    const output = withEarlyLeaving(state, 'loop', turn);
    if (mayStopEarly) ends.push(subshell(state));
    return output;
  });
  joinBranches(scope, [...ends, state]);
  return joinTexts(outputs);
}
