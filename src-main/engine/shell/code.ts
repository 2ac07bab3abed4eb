import type { Operand } from '../../../src-shared/effects.ts';
import { fileOperand } from './files.ts';
import type { Program } from './program-table.ts';
import { record, type Scope, subshell } from './scope.ts';
import { type Argument, joinTexts, NOTHING, OUTPUT, sourcesOf, type Text, unknownOutput } from './text.ts';

const OTHER_LANGUAGE = /^#!(?!.*\b(?:ba|z|da|k)?sh\b)/;

export function commandOperand(name: string): Operand {
  return { role: 'command', value: name, written: name };
}

/** Walks text that a shell is told to run. It is an effect of its own only when it came from another effect. */
export function runShellCode(code: Text, via: string, scope: Scope, input: Text): Text {
  if (code.from.length > 0) record(scope, 'execute', via, [commandOperand(via)], [], code);
  return scope.walk.runCode(code, scope, input);
}

/** Code in a language that is not parsed here. It is kept as the effect's content. */
export function runOtherCode(code: Text, via: string, scope: Scope, input: Text): Text {
  const index = record(scope, 'execute', via, [commandOperand(via)], [], code);
  return unknownOutput([...sourcesOf([code, input]), index]);
}

export function newShell(scope: Scope, parameters: Text[]): Scope {
  const shell = subshell(scope);
  shell.variables.set('@', parameters);
  return shell;
}

/** Runs a file. If the same call wrote it, what was written is what runs. */
export function runScriptFile(
  file: Argument,
  parameters: Text[],
  via: string,
  language: Program['language'],
  scope: Scope,
  input: Text,
): Text {
  const operand = fileOperand(file, scope);
  const code = scope.walk.files.get(operand.value) ?? NOTHING;
  const index = record(scope, 'execute', via, [commandOperand(via), operand], file.exact ? [] : ['unresolved'], code);
  const output = unknownOutput([...sourcesOf([code, input]), index]);
  const isShell = language ? language === 'shell' : !OTHER_LANGUAGE.test(code.text.slice(0, 200));
  // A file that a compiler or a download made is a program like any other; `fed_by` tells where it came from.
  if (!isShell || code.text.replaceAll(OUTPUT, '').trim() === '') return output;
  return joinTexts([output, scope.walk.runCode(code, newShell(scope, parameters), input)]);
}
