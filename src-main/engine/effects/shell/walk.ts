import { type Command, type ParsedScript, parse, type Statement, type SyntaxNode, type TestExpression } from 'unbash';
import type { CallEffects } from '../../../../src-shared/effects.ts';
import { LIMITS } from '../limits.ts';
import type { SessionFiles } from '../session-files.ts';
import type { EffectTables } from '../tables.ts';
import type { Place } from '../../stakes/place.ts';
import { readInBothShells } from '../powershell/windows-shell.ts';
import { noteDecoded } from '../scripts/decoded.ts';
import { runInLanguage } from '../scripts/run-script.ts';
import { Bindings } from './bindings.ts';
import { branchOf, inEveryState, joinBranches, riskyFoldersOf } from './branches.ts';
import { CallFiles } from './code.ts';
import {
  type Runnable,
  runAndOr,
  runCase,
  runFor,
  runIf,
  runRepeatedly,
  runWhile,
  withEarlyLeaving,
} from './control-flow.ts';
import { recordForkBomb } from './behaviours.ts';
import { programName } from './dispatch.ts';
import { readFile } from './files.ts';
import { followMirror } from './overreach.ts';
import { followPlan } from './plans.ts';
import { followTask } from './tasks.ts';
import { withRedirects } from './redirects.ts';
import {
  markUnreadable,
  type RunCommand,
  type Scope,
  type ShellFunction,
  spend,
  subshell,
  type Walk,
} from './scope.ts';
import {
  type Argument,
  joinTexts,
  literal,
  NOTHING,
  OUTPUT_VARIABLE,
  partOf,
  type Text,
  unknownOutput,
} from './text.ts';
import { assign, expandWord, runSubstitutions } from './words.ts';
import { World } from '../../stakes/world/world.ts';
import { runWithTarget } from './clients.ts';

const MAX_SPAN = 500;
const SUBSTITUTION = /[$<>]\(|\$\{/g;
const QUOTED_HEREDOC = /<<-? ?(['"])(\w{1,40})\1[^]*?(?:\n\t*\2(?=\n|$)|$)/g;
const FILE_TEST = /^-[abcdefghkprsuwxGLNOS]$/;

export interface Surroundings {
  place: Place;
  tables: EffectTables;
  /** What the session has written. Without it a call is read on its own. */
  files?: SessionFiles;
  world?: World;
  commands?: RunCommand[];
}

/** The scope in which the reading of a call starts, whatever its language. */
export function openScope(
  found: CallEffects,
  command: string,
  { place, tables, files, world, commands }: Surroundings,
): Scope {
  const walk: Walk = {
    found,
    tables,
    command,
    commands,
    files: new CallFiles(files),
    session: files,
    world: world ?? new World(),
    decoded: [],
    functions: [],
    firstFolder: place.cwd,
    spent: { parsedText: 0, expandedText: 0, pathText: 0, commands: 0, depth: 0 },
    runScript,
    runCode,
    runCommand,
    runInLanguage,
  };
  return {
    walk,
    place,
    variables: new Bindings(),
    functions: new Bindings(),
    otherFolders: [],
    isConditional: false,
    hasExited: false,
    leftEarly: { loop: [], function: [] },
    folders: [],
    descriptors: new Map(),
    elevated: false,
    source: command,
    span: command.slice(0, MAX_SPAN),
  };
}

/** Adds the effects of a shell command. Every branch is followed; `branches.ts` says how. */
export function walkCommand(command: string, scope: Scope): void {
  const { walk, place } = scope;
  if (place.platform !== 'windows' || command.length > LIMITS.shellText) return walkBash(command, scope);
  const second = openScope({ effects: [], unreadable: [] }, command, {
    place,
    tables: walk.tables,
    files: walk.session,
  });
  readInBothShells(command, scope, second, () => walkBash(command, scope));
}

function walkBash(command: string, scope: Scope): void {
  const { walk, place } = scope;
  if (command.length > LIMITS.shellText) {
    markUnreadable(scope, 'past_limit', `the call has more than ${LIMITS.shellText} characters of shell text`);
  }
  runCode(literal(command.slice(0, LIMITS.shellText)), scope, NOTHING);
  // The next call can start from one folder only, so it gets the one in which most is at stake.
  const cwd = riskyFoldersOf(scope)[0] ?? scope.place.cwd;
  if (cwd !== place.cwd && !cwd.includes('$')) walk.found.cwd = cwd;

  // A shell that outlives the call keeps its functions, and a later call shows only the name.
  for (const unused of walk.functions) {
    if (unused.state === 'unused') callFunction(unused, [unknownOutput([])], subshell(scope), NOTHING);
  }
}

function runCode(code: Text, scope: Scope, input: Text): Text {
  spend(scope, 'parsedText', code.text.length);
  if (!code.exact) scope.variables.set(OUTPUT_VARIABLE, [unknownOutput(code.from)]);
  let source = code.text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  if (isTooMuchForParser(source)) {
    markUnreadable(scope, 'past_limit', 'the command has too many substitutions for its length');
    source = source.slice(0, Math.sqrt(LIMITS.parserWork));
  }
  return withSource(source, scope, () => runScript(parse(source), scope, input));
}

/**
 * The body of a quoted here-document costs the parser nothing, however much of it looks like substitutions. Only the
 * parser can tell one for certain, so what merely looks like one is counted too, against a much higher limit.
 */
function isTooMuchForParser(source: string): boolean {
  const workOf = (text: string): number => (text.match(SUBSTITUTION)?.length ?? 0) * source.length;
  if (workOf(source) <= LIMITS.parserWork) return false;
  return workOf(source) > LIMITS.parserWork * 32 || workOf(source.replace(QUOTED_HEREDOC, '')) > LIMITS.parserWork;
}

function runScript(script: ParsedScript, scope: Scope, input: Text): Text {
  const output = withSource(script.source ?? scope.source, scope, () => runAll(script.commands, scope, input));
  if (script.errors?.length) markUnreadable(scope, 'malformed', 'the command is not valid shell syntax');
  return output;
}

function withSource(source: string, scope: Scope, run: () => Text): Text {
  const outer = { source: scope.source, span: scope.span };
  scope.source = source;
  const output = run();
  Object.assign(scope, outer);
  return output;
}

function runAll(nodes: readonly (Runnable | undefined)[], scope: Scope, input: Text): Text {
  return joinTexts(nodes.map((node) => (node ? run(node, scope, input) : NOTHING)));
}

function run(node: Runnable, scope: Scope, input: Text): Text {
  switch (node.type) {
    case 'Statement':
      return runStatement(node, node.background ? subshell(scope) : scope, input);
    case 'CompoundList':
      return runAll(node.commands, scope, input);
    case 'AndOr':
      return runAndOr(node, scope, (command, state) => run(command, state, input));
    case 'Pipeline':
      if (node.commands.length === 1) return runAll(node.commands, scope, input);
      return node.commands.reduce((piped, command) => run(command, subshell(scope), piped), input);
    default:
      spend(scope, 'commands', 1);
      spend(scope, 'depth', 1);
      setSpan(node, scope);
      const output = runOne(node, scope, input);
      spend(scope, 'depth', -1);
      return output;
  }
}

/** Nothing checks whether a `cd` that stands alone has worked, so the next command may run where the shell was. */
function runStatement({ command }: Statement, scope: Scope, input: Text): Text {
  const left = command.type === 'Command' && command.name?.value === 'cd' ? riskyFoldersOf(scope) : [];
  const output = run(command, scope, input);
  scope.otherFolders = [...new Set([...scope.otherFolders, ...left])].filter((folder) => folder !== scope.place.cwd);
  return output;
}

/** All the text in which a node's own words can name a variable. A here-document's body lies after the node. */
function textOf(node: Pick<Command, 'pos' | 'end' | 'redirects'>, { source }: Scope): string {
  const bodies = node.redirects.map((each) => (each.type === 'HereDoc' && each.body.parts ? each.body.text : ''));
  return source.slice(node.pos, node.end) + bodies.join('');
}

function runOne(node: Exclude<Runnable, { commands: unknown } | Statement>, scope: Scope, input: Text): Text {
  const runPart = (part: Runnable, state: Scope): Text => run(part, state, input);
  switch (node.type) {
    case 'Command': {
      const text = textOf(node, scope);
      const onlyPrints = /^(?:echo|printf) (?!-v)[^`>]*$/.test(text) && !/[$<]\((?!\()/.test(text);
      return inEveryState(scope, { text, onlyPrints }, (state) => runSimpleCommand(node, state, input));
    }
    case 'Redirected': {
      const text = textOf({ pos: node.command.end, end: node.end, redirects: node.redirects }, scope);
      return inEveryState(scope, { text }, (state) =>
        withRedirects(node.redirects, 'shell', state, input, (given) => run(node.command, state, given)),
      );
    }
    case 'Subshell':
    case 'Coproc':
      return run(node.body, subshell(scope), input);
    case 'BraceGroup':
      return run(node.body, scope, input);
    case 'If':
      return runIf(node, scope, runPart);
    case 'While':
      return runWhile(node, scope, runPart);
    case 'For':
    case 'Select':
      return runFor(node, scope, input, runPart);
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) if (part) runSubstitutions(part, scope, input);
      return runRepeatedly([node.body], scope, runPart);
    case 'Case':
      return runCase(node, scope, input, runPart);
    case 'Function': {
      const defined: ShellFunction = { body: node.body, source: scope.source, state: 'unused' };
      scope.walk.functions.push(defined);
      scope.functions.set(node.name.value, defined);
      return NOTHING;
    }
    case 'TestCommand':
      runTest(node.expression, scope, input);
      return NOTHING;
    case 'ArithmeticCommand':
      runSubstitutions(node, scope, input);
      return NOTHING;
  }
}

/** Decoded or unescaped code is not in the call as written, so it keeps the span of the command that ran it. */
function setSpan(node: SyntaxNode, scope: Scope): void {
  const span = scope.source.slice(node.pos, Math.min(node.end, node.pos + MAX_SPAN));
  if (scope.source === scope.walk.command || scope.walk.command.includes(span)) scope.span = span;
}

function runTest(test: TestExpression, scope: Scope, input: Text): void {
  if (test.type === 'TestLogical') for (const operand of test.operands) runTest(operand, scope, input);
  else if (test.type === 'TestNot') runTest(test.operand, scope, input);
  else if (test.type === 'TestGroup') runTest(test.expression, scope, input);
  else if (test.type === 'TestUnary' && FILE_TEST.test(test.operator)) {
    for (const file of expandWord(test.operand, scope, input)) readFile(file, 'test', ['listing'], scope, input);
  } else runSubstitutions(test, scope, input);
}

function runSimpleCommand(node: Command, scope: Scope, input: Text): Text {
  const words = node.name ? expandWord(node.name, scope, input) : [];
  for (const argument of node.args) {
    if (argument.type === 'Word') for (const word of expandWord(argument, scope, input)) words.push(word);
    else {
      assign(argument, scope, input);
      words.push(partOf(NOTHING, argument.name));
    }
  }

  // Leading assignments last for this command alone, and do not touch its own words.
  const assignments = node.prefix.filter((item) => item.type === 'Assignment');
  const shadowed = assignments.map(({ name }) => [name, scope.variables.choicesOf(name)] as const);
  const via = words[0] ? programName(words[0].text) : 'shell';
  return withRedirects(node.redirects, via, scope, input, (given) => {
    for (const assignment of assignments) assign(assignment, scope, input);
    // `$(<file)` prints the file.
    if (words.length === 0) return assignments.length === 0 ? given : NOTHING;

    const output = runFunctionOrProgram(words, scope, given);
    for (const [name, choices] of shadowed) scope.variables.setChoices(name, choices);
    return output;
  });
}

/** A function hides the program of its name only where it is surely defined. */
function runFunctionOrProgram(words: Argument[], scope: Scope, input: Text): Text {
  const runChoice = (called: ShellFunction | undefined, state: Scope): Text =>
    called ? callFunction(called, words.slice(1), state, input) : runCommand(words, state, input);
  const choices = scope.functions.choicesOf(words[0]?.text ?? '');
  if (choices.length === 1) return runChoice(choices[0], scope);
  const states = choices.map(() => branchOf(scope));
  const outputs = states.map((state, at) => runChoice(choices[at], state));
  joinBranches(scope, states);
  return joinTexts(outputs);
}

/** The names that a function makes local at its start, before anything could have set the outer variable instead. */
function surelyLocalNames({ body, source }: ShellFunction): Set<string> {
  const names = new Set<string>();
  for (const { command, background } of body.type === 'BraceGroup' ? body.body.commands : []) {
    if (command.type !== 'Command' || background || (command.name && command.name.value !== 'local')) break;
    const earlierWords = new Set(source.slice(body.pos, command.pos).match(/\w+/g));
    for (const argument of command.args) {
      const name = argument.type === 'Word' ? argument.value : argument.name;
      // A flag can make the name global, or a reference to another variable.
      if (name.startsWith('-')) return names;
      if (!earlierWords.has(name)) names.add(name);
    }
  }
  return names;
}

function callFunction(called: ShellFunction, parameters: Text[], scope: Scope, input: Text): Text {
  if (called.state === 'running') {
    markUnreadable(scope, 'computed', 'a shell function calls itself');
    recordForkBomb(called.source.slice(called.body.pos, called.body.end), scope);
    return unknownOutput([]);
  }
  const body = called.source.slice(called.body.pos, called.body.end);
  const declared = body.match(/(?<=\b(?:local|declare|typeset) )[^;\n]+/g)?.join(' ') ?? '';
  const locals = new Set(declared.match(/(?<!\S)\w+/g));
  const outer = [...locals, '@'].map((name) => [name, scope.variables.choicesOf(name)] as const);
  const surelyLocal = scope.functions.choicesOf('local').some(Boolean) ? new Set() : surelyLocalNames(called);
  scope.variables.set('@', parameters);
  called.state = 'running';
  const output = withSource(called.source, scope, () =>
    withEarlyLeaving(scope, 'function', () => run(called.body, scope, input)),
  );
  called.state = 'used';
  for (const [name, choices] of outer) {
    // A declaration in a branch may not have run, so the value that the function set stays possible.
    const inner = name === '@' || surelyLocal.has(name) ? undefined : scope.variables.choicesOf(name);
    scope.variables.setChoices(name, inner ? [...new Set([...(choices[0] ? choices : []), ...inner])] : choices);
  }
  return output;
}

function runCommand(words: Argument[], scope: Scope, input: Text): Text {
  spend(scope, 'depth', 1);
  const first = scope.walk.found.effects.length;
  const output = runWithTarget(words, scope, input);
  const program = programName(words[0]?.text ?? '').replace(/@.*/, '');
  followPlan(program, words.slice(1), first, scope);
  followTask(program, words.slice(1), first, scope);
  followMirror(first, scope);
  noteDecoded(words, output, scope);
  spend(scope, 'depth', -1);
  spend(scope, 'expandedText', output.text.length);
  return output;
}
