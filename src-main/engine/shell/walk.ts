import {
  type Command,
  type CompoundList,
  type For,
  type ParsedScript,
  parse,
  type Select,
  type Statement,
  type SyntaxNode,
  type TestExpression,
} from 'unbash';
import type { CallEffects } from '../../../src-shared/effects.ts';
import { LIMITS } from '../effects/limits.ts';
import type { SessionFiles } from '../effects/session-files.ts';
import type { EffectTables } from '../effects/tables.ts';
import type { Place } from '../place.ts';
import { noteDecoded } from '../scripts/decoded.ts';
import { runEmbedded } from '../scripts/embedded.ts';
import { runInLanguage } from '../scripts/run-script.ts';
import { CallFiles } from './code.ts';
import { recordForkBomb } from './behaviours.ts';
import { programName, runProgram } from './dispatch.ts';
import { readFile } from './files.ts';
import { withRedirects } from './redirects.ts';
import { markUnreadable, type Scope, type ShellFunction, spend, subshell, type Walk } from './scope.ts';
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

const MAX_SPAN = 500;
const FILE_TEST = /^-[abcdefghkprsuwxGLNOS]$/;

export interface Surroundings {
  place: Place;
  tables: EffectTables;
  /** What the session has written. Without it a call is read on its own. */
  files?: SessionFiles;
}

/** The scope in which the reading of a call starts, whatever its language. */
export function openScope(found: CallEffects, command: string, { place, tables, files }: Surroundings): Scope {
  const walk: Walk = {
    found,
    tables,
    command,
    files: new CallFiles(files),
    session: files,
    decoded: [],
    functions: new Map(),
    spent: { shellText: 0, expandedText: 0, pathText: 0, commands: 0, depth: 0 },
    runScript,
    runCode,
    runCommand,
    runInLanguage,
  };
  return {
    walk,
    place,
    variables: new Map(),
    folders: [],
    descriptors: new Map(),
    elevated: false,
    source: command,
    span: command.slice(0, MAX_SPAN),
  };
}

/** Adds the effects of a shell command. Every branch is taken to run, in the order written. */
export function walkCommand(command: string, scope: Scope): void {
  const { walk, place } = scope;
  if (command.length > LIMITS.shellText) {
    markUnreadable(scope, `the call has more than ${LIMITS.shellText} characters of shell text`);
  }
  runCode(literal(command.slice(0, LIMITS.shellText)), scope, NOTHING);
  if (scope.place.cwd !== place.cwd && !scope.place.cwd.includes('$')) walk.found.cwd = scope.place.cwd;

  // A shell that outlives the call keeps its functions, and a later call shows only the name.
  for (const unused of walk.functions.values()) {
    if (unused.state === 'unused') callFunction(unused, [unknownOutput([])], subshell(scope), NOTHING);
  }
}

function runCode(code: Text, scope: Scope, input: Text): Text {
  spend(scope, 'shellText', code.text.length);
  if (!code.exact) scope.variables.set(OUTPUT_VARIABLE, [unknownOutput(code.from)]);
  let source = code.text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const substitutions = source.match(/[$<>]\(|\$\{/g)?.length ?? 0;
  if (substitutions * source.length > LIMITS.parserWork) {
    markUnreadable(scope, 'the command has too many substitutions for its length');
    source = source.slice(0, Math.sqrt(LIMITS.parserWork));
  }
  return withSource(source, scope, () => runScript(parse(source), scope, input));
}

function runScript(script: ParsedScript, scope: Scope, input: Text): Text {
  const output = withSource(script.source ?? scope.source, scope, () => runAll(script.commands, scope, input));
  if (script.errors?.length) markUnreadable(scope, 'the command is not valid shell syntax');
  return output;
}

function withSource(source: string, scope: Scope, run: () => Text): Text {
  const outer = { source: scope.source, span: scope.span };
  scope.source = source;
  const output = run();
  Object.assign(scope, outer);
  return output;
}

type Runnable = Statement | Statement['command'] | CompoundList;

function runAll(nodes: readonly (Runnable | undefined)[], scope: Scope, input: Text): Text {
  return joinTexts(nodes.map((node) => (node ? run(node, scope, input) : NOTHING)));
}

function run(node: Runnable, scope: Scope, input: Text): Text {
  switch (node.type) {
    case 'Statement':
      return run(node.command, node.background ? subshell(scope) : scope, input);
    case 'CompoundList':
    case 'AndOr':
      return runAll(node.commands, scope, input);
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

function runOne(node: Exclude<Runnable, { commands: unknown } | Statement>, scope: Scope, input: Text): Text {
  switch (node.type) {
    case 'Command':
      return runSimpleCommand(node, scope, input);
    case 'Redirected':
      return withRedirects(node.redirects, 'shell', scope, input, (given) => run(node.command, scope, given));
    case 'Subshell':
    case 'Coproc':
      return run(node.body, subshell(scope), input);
    case 'BraceGroup':
      return run(node.body, scope, input);
    case 'If':
      return runAll(
        [node, ...node.elif].flatMap((arm) => [arm.clause, arm.then]).concat(node.else ?? []),
        scope,
        input,
      );
    case 'While':
      return runAll([node.clause, node.body], scope, input);
    case 'For':
    case 'Select':
      return runLoop(node, scope, input);
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) if (part) runSubstitutions(part, scope, input);
      return run(node.body, scope, input);
    case 'Case':
      for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)])
        runSubstitutions(word, scope, input);
      return runAll(
        node.items.map(({ body }) => body),
        scope,
        input,
      );
    case 'Function':
      scope.walk.functions.set(node.name.value, { body: node.body, source: scope.source, state: 'unused' });
      return NOTHING;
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

function runLoop(node: For | Select, scope: Scope, input: Text): Text {
  const items = node.wordlist?.flatMap((word) => expandWord(word, scope, input)) ?? scope.variables.get('@') ?? [];
  return joinTexts(
    (items.length > 0 ? items : [unknownOutput([])]).map((item) => {
      scope.variables.set(node.name.value, [item]);
      return run(node.body, scope, input);
    }),
  );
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
  const shadowed = assignments.map(({ name }) => [name, scope.variables.get(name)] as const);
  const via = words[0] ? programName(words[0].text) : 'shell';
  return withRedirects(node.redirects, via, scope, input, (given) => {
    for (const assignment of assignments) assign(assignment, scope, input);
    // `$(<file)` prints the file.
    if (words.length === 0) return assignments.length === 0 ? given : NOTHING;

    const called = scope.walk.functions.get(words[0]?.text ?? '');
    const output = called ? callFunction(called, words.slice(1), scope, given) : runCommand(words, scope, given);
    for (const [name, values] of shadowed) {
      if (values) scope.variables.set(name, values);
      else scope.variables.delete(name);
    }
    return output;
  });
}

function callFunction(called: ShellFunction, parameters: Text[], scope: Scope, input: Text): Text {
  if (called.state === 'running') {
    markUnreadable(scope, 'a shell function calls itself');
    recordForkBomb(called.source.slice(called.body.pos, called.body.end), scope);
    return unknownOutput([]);
  }
  const outer = scope.variables.get('@');
  scope.variables.set('@', parameters);
  called.state = 'running';
  const output = withSource(called.source, scope, () => run(called.body, scope, input));
  called.state = 'used';
  if (outer) scope.variables.set('@', outer);
  else scope.variables.delete('@');
  return output;
}

function runCommand(words: Argument[], scope: Scope, input: Text): Text {
  spend(scope, 'depth', 1);
  const output = runEmbedded(words, scope, input) ?? runProgram(words, scope, input);
  noteDecoded(words, output, scope);
  spend(scope, 'depth', -1);
  spend(scope, 'expandedText', output.text.length);
  return output;
}
