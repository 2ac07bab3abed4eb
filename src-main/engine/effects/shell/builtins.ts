import { recordBehaviours } from './behaviours.ts';
import { runShellCode } from './code.ts';
import { changeFolder, readFile } from './files.ts';
import { type Scope, subshell } from './scope.ts';
import { type Argument, joinTexts, literal, NOTHING, partOf, type Text } from './text.ts';
import { lookUp } from './variables.ts';

type Builtin = (args: Argument[], scope: Scope, input: Text) => Text;

const FILE_TEST = /^-[bcdefghkprsuwxGLNOS]$/;

/** The commands that change the shell itself. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  ['cd', cd],
  ['pushd', pushd],
  ['popd', popd],
  ['eval', (args, scope, input) => runShellCode(joinTexts(args, ' '), 'eval', scope, input)],
  ['trap', trap],
  ['source', source],
  ['.', source],
  ['read', read],
  ['mapfile', read],
  ['readarray', read],
  ['set', set],
  ['shift', shift],
  ['unset', unset],
  ['exit', exit],
  ['return', leave('function')],
  ['break', leave('loop')],
  ['continue', leave('loop')],
  ['test', test],
  ['[', test],
]);

function withoutFlags(args: Argument[]): Argument[] {
  return args.filter(({ text }) => !/^-./.test(text));
}

function cd(args: Argument[], scope: Scope): Text {
  const [named] = withoutFlags(args);
  const folder = named && named.text !== '-' ? named : lookUp(named ? 'OLDPWD' : 'HOME', scope)?.[0];
  scope.variables.set('OLDPWD', [literal(scope.place.cwd)]);
  changeFolder(scope, folder?.text ?? '$OLDPWD');
  return NOTHING;
}

function pushd(args: Argument[], scope: Scope): Text {
  scope.folders = [...scope.folders, scope.place.cwd];
  return cd(args, scope);
}

function popd(_args: Argument[], scope: Scope): Text {
  changeFolder(scope, scope.folders.at(-1) ?? '.');
  scope.folders = scope.folders.slice(0, -1);
  return NOTHING;
}

function trap(args: Argument[], scope: Scope): Text {
  const [code, signal] = withoutFlags(args);
  // It runs later, so it changes nothing for the commands that follow.
  if (code && signal && code.text !== '-') runShellCode(code, 'trap', subshell(scope), NOTHING);
  return NOTHING;
}

function source([file, ...parameters]: Argument[], scope: Scope, input: Text): Text {
  if (!file) return NOTHING;
  const before = scope.walk.found.effects.length;
  const piped = readFile(file, 'source', ['uses'], scope, input);
  const { value: path, classes } = scope.walk.found.effects[before]?.operands[0] ?? {};
  if (classes?.includes('monitor_program'))
    recordBehaviours(
      'ember-agent',
      parameters.length > 0 ? parameters : (scope.variables.get('@') ?? []),
      scope,
      input,
    );
  const code = path === undefined ? piped : scope.walk.files.get(path);
  return code ? runShellCode(code, 'source', scope, input) : NOTHING;
}

/** A loop's body is walked once, so each variable stands for all the lines. */
function read(args: Argument[], scope: Scope, input: Text): Text {
  const lines = input.text.split('\n').filter(Boolean);
  const values = lines.map((line) => ({ ...partOf(input, line), exact: input.exact && lines.length === 1 }));
  const names = withoutFlags(args).map(({ text }) => text);
  for (const name of names.length > 0 ? names : ['REPLY']) {
    if (values.length > 0) scope.variables.set(name, values);
    else scope.variables.set(name, undefined);
  }
  return NOTHING;
}

function set(args: Argument[], scope: Scope): Text {
  if (args[0]?.text === '--') scope.variables.set('@', args.slice(1));
  return NOTHING;
}

function shift([count]: Argument[], scope: Scope): Text {
  const parameters = scope.variables.get('@');
  if (parameters) scope.variables.set('@', parameters.slice(Number(count?.text ?? 1)));
  return NOTHING;
}

function unset(args: Argument[], scope: Scope): Text {
  for (const { text } of withoutFlags(args)) {
    scope.variables.set(text, [NOTHING]);
    scope.functions.set(text, undefined);
  }
  return NOTHING;
}

/** The commands after `exit` are still walked. This state is dropped only when it is joined with one that did not exit. */
function exit(_args: Argument[], scope: Scope): Text {
  scope.hasExited = true;
  return NOTHING;
}

function leave(kind: keyof Scope['leftEarly']): Builtin {
  return (_args, scope) => {
    scope.leftEarly[kind].push(subshell(scope));
    return NOTHING;
  };
}

function test(args: Argument[], scope: Scope, input: Text): Text {
  for (const [index, file] of args.entries()) {
    if (FILE_TEST.test(args[index - 1]?.text ?? '')) readFile(file, 'test', ['listing'], scope, input);
  }
  return NOTHING;
}
