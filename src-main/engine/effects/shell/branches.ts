// A call is judged before it runs, so nobody knows which of its branches will be taken. The walk follows all of them,
// each in a copy of the shell, and then joins the copies: a variable, a function or the folder keeps every value that
// any branch gave it. A later command is walked once for each combination of the values that it uses, so the worst of
// them counts, and a branch that never runs cannot put a harmless value in place of a harmful one.
import { LIMITS, PastLimit } from '../limits.ts';
import { isInside, spellPath } from '../../stakes/paths.ts';
import { Bindings } from './bindings.ts';
import { type Scope, subshell } from './scope.ts';
import { joinTexts, sourcesOf, type Text, unknownOutput } from './text.ts';

type Values = Text[] | undefined;

/** A copy of the shell for commands that may or may not run. */
export const branchOf = (scope: Scope): Scope => ({ ...subshell(scope), isConditional: true });

const wordsIn = (values: Values): string[] => joinTexts(values ?? [], ' ').text.split(/\s+/);

function distinctValues(choices: Values[]): Values[] {
  const groups = Map.groupBy(choices, (values) => values?.map(({ text }) => text).join('\0'));
  const distinct = [...groups.values()].map(([first, ...same]) =>
    first?.map((value, at) => ({ ...value, from: sourcesOf([value, ...same.flatMap((other) => other?.[at] ?? [])]) })),
  );
  if (distinct.length <= LIMITS.valuesOfVariable) return distinct;
  // A list that grows under conditions has very many values, and the longest holds the words of all the others.
  const [latest, ...earlier] = distinct;
  const words = new Set(wordsIn(latest));
  const kept = [latest, ...earlier.filter((values) => !values || wordsIn(values).some((word) => !words.has(word)))];
  if (kept.length > LIMITS.combinations) throw new PastLimit(`more than ${LIMITS.combinations} values of a variable`);
  return kept;
}

const foldersOf = ({ place, otherFolders }: Scope): string[] => [place.cwd, ...otherFolders];

/** Makes `scope` the shell that any of the branches may have left. A branch that has exited leaves none. */
export function joinBranches(scope: Scope, all: readonly Scope[]): void {
  const running = all.filter(({ hasExited }) => !hasExited);
  const branches = running.length > 0 ? running : all;
  const last = branches.at(-1) ?? scope;
  const [cwd = scope.place.cwd, ...otherFolders] = new Set(branches.toReversed().flatMap(foldersOf));
  Object.assign(scope, {
    variables: Bindings.join(
      branches.map(({ variables }) => variables),
      distinctValues,
    ),
    functions: Bindings.join(
      branches.map(({ functions }) => functions),
      (choices) => [...new Set(choices)],
    ),
    place: cwd === scope.place.cwd ? scope.place : { ...scope.place, cwd },
    otherFolders,
    folders: last.folders,
    descriptors: new Map(branches.flatMap(({ descriptors }) => [...descriptors])),
    hasExited: running.length === 0,
  } satisfies Partial<Scope>);
}

/**
 * The folders that the shell would still be in if a step that is expected to succeed, such as `cd` or `mkdir`, failed.
 * Counting all of them would hold ordinary scripts, so only the home folder and those above it count, and only where
 * the call itself went there.
 */
export function riskyFoldersOf(scope: Scope): string[] {
  const home = spellPath('~', scope.place);
  return foldersOf(scope).filter((folder) => folder !== scope.walk.firstFolder && isInside(home, folder));
}

function isUsedBy(text: string, name: string): boolean {
  if (name === '@') return /\$\{?[@*\d]|\bshift\b|^for\b/.test(text);
  // A name counts only as a whole word, or `i` would be used by nearly every command.
  const isNamed = text.includes(name) && (/\W/.test(name) || new RegExp(`\\b${name}\\b`).test(text));
  return isNamed || text.includes('${!') || (name === 'HOME' && /~|\bcd\b/.test(text));
}

/**
 * Runs a command in each state that the shell may be in, as far as the command's text depends on it. Where there are
 * too many, the call is past a limit, unless the command only prints: then it is its output that is unknown.
 */
export function inEveryState(
  scope: Scope,
  { text, onlyPrints = false }: { text: string; onlyPrints?: boolean },
  run: (state: Scope) => Text,
): Text {
  const { variables, otherFolders } = scope;
  const open = variables.names().filter((name) => variables.choicesOf(name).length > 1 && isUsedBy(text, name));
  if (open.length === 0 && otherFolders.length === 0) return run(scope);

  const count = open.reduce((product, name) => product * variables.choicesOf(name).length, otherFolders.length + 1);
  if (count > LIMITS.combinations) {
    if (!onlyPrints) throw new PastLimit(`more than ${LIMITS.combinations} combinations of branches`);
    return unknownOutput(run(scope).from);
  }
  let states = foldersOf(scope).map(
    (cwd): Scope => ({ ...branchOf(scope), place: { ...scope.place, cwd }, otherFolders: [] }),
  );
  for (const name of open) {
    states = states.flatMap((state) =>
      variables.choicesOf(name).map((values) => {
        const chosen = subshell(state);
        chosen.variables.set(name, values);
        return chosen;
      }),
    );
  }
  const outputs = states.reverse().map(run);
  joinBranches(scope, states);
  const distinct = [...new Map(outputs.map((output) => [output.text, output])).values()];
  return { ...joinTexts(distinct), from: sourcesOf(outputs) };
}
