import type { Function as FunctionNode, ParsedScript } from 'unbash';
import type { CallEffects, Effect, EffectKind, Operand, Trait, Unknown } from '../../../../src-shared/effects.ts';
import type { Loss } from '../../../../src-shared/losses.ts';
import { LIMITS, PastLimit } from '../limits.ts';
import type { SessionFiles } from '../session-files.ts';
import type { EffectTables } from '../tables.ts';
import type { Place } from '../../stakes/place.ts';
import type { ScriptLanguage } from '../scripts/call-table.ts';
import type { Bindings } from './bindings.ts';
import { type Argument, OUTPUT, type Text } from './text.ts';
import type { Target } from '../../stakes/environments.ts';
import type { World } from '../../stakes/world/world.ts';

export interface ShellFunction {
  body: FunctionNode['body'];
  source: string;
  state: 'unused' | 'running' | 'used';
}

/** One program that a call runs on this machine. */
export interface RunCommand {
  name: string;
  args: Argument[];
  input: Text;
  place: Place;
  span: string;
  /** The branch that is checked out there, if that is known. */
  branch: string | undefined;
  /** How many effects the call had before it. */
  at: number;
}

/**
 * The state that lasts while one whole call is read. Expanding a word or running a program can mean reading more code,
 * so the functions that do that are handed down here, which keeps the imports from running in a circle.
 */
export interface Walk {
  found: CallEffects;
  tables: EffectTables;
  /** The call's command, as written. */
  command: string;
  /** What the call itself has put in files, by resolved path. */
  files: Map<string, Text>;
  /** What earlier calls have put in files. */
  session: SessionFiles | undefined;
  world: World;
  /** Filled with the programs that the call runs, in their order. */
  commands: RunCommand[] | undefined;
  /** What the call's decoders have printed. */
  decoded: Text[];
  /** Every function that the call defines, in any branch or subshell. */
  functions: ShellFunction[];
  /** The folder in which the call starts. */
  firstFolder: string;
  spent: Record<'parsedText' | 'expandedText' | 'pathText' | 'commands' | 'depth', number>;
  runScript(script: ParsedScript, scope: Scope, input: Text): Text;
  runCode(code: Text, scope: Scope, input: Text): Text;
  runCommand(words: Argument[], scope: Scope, input: Text): Text;
  runInLanguage(language: ScriptLanguage, code: Text, via: string, scope: Scope, input: Text): Text;
}

/** The state of one shell. A subshell works on a copy. */
export interface Scope {
  walk: Walk;
  place: Place;
  /** Set for a shell on another machine or in a container. */
  machine?: Target;
  /** How many package managers and task runners lie between the call and this shell. */
  launchers?: number;
  /** Set behind a launcher: the project's scripts that are running, and how many more commands may be followed. */
  behindLauncher?: { scripts: string[]; budget: { commands: number } };
  /** Each is a list, for the sake of arrays. `@` holds the positional parameters. */
  variables: Bindings<Text[]>;
  functions: Bindings<ShellFunction>;
  /** Where the shell may be instead of `place.cwd`, if another branch ran. */
  otherFolders: readonly string[];
  /** The commands being walked may not run at all. */
  isConditional: boolean;
  hasExited: boolean;
  /** The states in which the innermost loop and function may have been left before their end. */
  leftEarly: { loop: Scope[]; function: Scope[] };
  /** The stack of `pushd`. */
  folders: readonly string[];
  /** Files and sockets that `exec` left open, by number. */
  descriptors: ReadonlyMap<string, Argument>;
  elevated: boolean;
  /** The text that the positions of the current syntax tree refer to. */
  source: string;
  span: string;
}

export function subshell(scope: Scope): Scope {
  return { ...scope, variables: scope.variables.copy(), functions: scope.functions.copy() };
}

const UNITS = {
  parsedText: 'characters of code, counting nested code again',
  expandedText: 'characters once expanded',
  pathText: 'characters of paths',
  commands: 'commands',
  depth: 'levels of nesting',
};

export function spend({ walk }: Scope, budget: keyof Walk['spent'], amount: number): void {
  walk.spent[budget] += amount;
  if (walk.spent[budget] > LIMITS[budget]) throw new PastLimit(`more than ${LIMITS[budget]} ${UNITS[budget]}`);
}

export function markUnreadable({ walk }: Scope, reason: Unknown['reason'], detail: string): void {
  if (!walk.found.unreadable.some((known) => known.detail === detail)) walk.found.unreadable.push({ reason, detail });
}

/**
 * For text that need not be whole or valid, such as keystrokes: what can be read counts, and the rest is no fault.
 * Text that is past a limit has not been tried at all, so that is still reported.
 */
export function leniently<Result>({ walk: { found } }: Scope, run: () => Result): Result {
  const known = found.unreadable.length;
  const result = run();
  found.unreadable = found.unreadable.filter(({ reason }, at) => at < known || reason === 'past_limit');
  return result;
}

/** Walks a body that runs an unknown number of times. Only a launch is marked, since nothing else is judged by that. */
export function repeatedly({ walk: { found } }: Scope, body: () => Text): Text {
  const first = found.effects.length;
  const output = body();
  for (const { operands, traits } of found.effects.slice(first)) {
    if (operands[0]?.classes?.includes('launches') && !traits.includes('repeated')) traits.push('repeated');
  }
  return output;
}

/** Records an effect and returns its index. `given` is what it writes, sends or runs. */
export function record(
  scope: Scope,
  kind: EffectKind,
  via: string,
  operands: Operand[],
  traits: readonly Trait[],
  given?: Text,
): number {
  const { effects } = scope.walk.found;
  if (effects.length >= LIMITS.effects) throw new PastLimit(`more than ${LIMITS.effects} effects`);
  const all = new Set(traits);
  if (scope.elevated) all.add('elevated');
  const effect: Effect = { kind, via, operands, traits: [...all], span: scope.span };
  if (given) {
    spend(scope, 'expandedText', given.text.length);
    const content = given.exact ? given.text : given.text.replaceAll(OUTPUT, '');
    if (content.trim() !== '') effect.content = content;
    if (given.from.length > 0) effect.fed_by = given.from.toSorted((a, b) => a - b);
  }
  return effects.push(effect) - 1;
}

/** Says what the effect with this index would destroy. */
export function noteLosses({ walk }: Scope, index: number, losses: Loss[]): void {
  const effect = walk.found.effects[index];
  if (effect && losses.length > 0) effect.losses = losses;
}
