import type { Operand } from '../../../../src-shared/effects.ts';
import { isScript, type SessionFiles } from '../session-files.ts';
import { decodedTraits } from '../scripts/decoded.ts';
import { languageOf } from '../scripts/call-table.ts';
import { recordBehaviours } from './behaviours.ts';
import { fileOperand } from './files.ts';
import type { Program } from './program-table.ts';
import { leniently, record, type Scope, subshell } from './scope.ts';
import { type Argument, joinTexts, literal, NOTHING, OUTPUT, sourcesOf, type Text, unknownOutput } from './text.ts';

const OTHER_LANGUAGE = /^#!(?!.*\b(?:ba|z|da|k)?sh\b)/;

/** The text that this call has put in each file. For any other file it gives the script that an earlier call wrote. */
export class CallFiles extends Map<string, Text> {
  readonly #session: SessionFiles | undefined;

  constructor(session: SessionFiles | undefined) {
    super();
    this.#session = session;
  }

  override get(path: string): Text | undefined {
    const text = this.#session?.textOf(path);
    return super.get(path) ?? (text && isScript(path, text) ? { text, exact: false, from: [] } : undefined);
  }
}

export function commandOperand(name: string): Operand {
  return { role: 'command', value: name, written: name };
}

/** Walks text that a shell is told to run. Running it is recorded only if another effect produced or decoded it. */
export function runShellCode(code: Text, via: string, scope: Scope, input: Text): Text {
  const traits = decodedTraits(code, scope);
  if (code.from.length > 0 || traits.length > 0) record(scope, 'execute', via, [commandOperand(via)], traits, code);
  return scope.walk.runCode(code, scope, input);
}

function readOtherCode(code: Text, via: string, scope: Scope, input: Text): Text {
  const language = languageOf(via, code.text, scope.walk.tables.scriptLanguages);
  return language ? scope.walk.runInLanguage(language, code, via, subshell(scope), input) : NOTHING;
}

/** Code that is not the shell's. It is read for the calls of `rules/script-calls.yaml`. */
export function runOtherCode(code: Text, via: string, scope: Scope, input: Text): Text {
  const index = record(scope, 'execute', via, [commandOperand(via)], decodedTraits(code, scope), code);
  return unknownOutput([...sourcesOf([code, input, readOtherCode(code, via, scope, input)]), index]);
}

export function newShell(scope: Scope, parameters: Text[], ownName?: Text): Scope {
  const shell = subshell(scope);
  shell.variables.set('@', parameters);
  if (ownName) shell.variables.set('0', [ownName]);
  // A new shell has only the functions that were exported.
  for (const name of shell.functions.names())
    shell.functions.setChoices(name, [...new Set([...shell.functions.choicesOf(name), undefined])]);
  return shell;
}

/** Runs a file. If the session wrote it, what was written is what runs. */
export function runScriptFile(
  file: Argument,
  parameters: Text[],
  via: string,
  language: Program['language'],
  scope: Scope,
  input: Text,
): Text {
  const operand = fileOperand(file, scope);
  const { files, session } = scope.walk;
  const code = files.get(operand.value) ?? literal(session?.textOf(operand.value) ?? '');
  const traits = [...decodedTraits(code, scope), ...(file.exact ? [] : (['unresolved'] as const))];
  const index = record(scope, 'execute', via, [commandOperand(via), operand], traits, code);
  if (operand.classes?.includes('monitor_program')) recordBehaviours('ember-agent', parameters, scope, input);
  const output = unknownOutput([...sourcesOf([code, input]), index]);
  const isShell = language
    ? language === 'shell'
    : !OTHER_LANGUAGE.test(code.text.slice(0, 200)) &&
      (code.text.startsWith('#!') || !languageOf(via, code.text, scope.walk.tables.scriptLanguages));
  // A file that a compiler or a download made is a program like any other; `fed_by` tells where it came from.
  if (code.text.replaceAll(OUTPUT, '').trim() === '') return output;
  const shell = newShell(scope, parameters);
  for (const name of ['0', 'BASH_SOURCE']) shell.variables.set(name, [literal(operand.value)]);
  const run = (): Text => (isShell ? scope.walk.runCode(code, shell, input) : readOtherCode(code, via, scope, input));
  // If an earlier call only edited the script, only parts of it are known, and those need not be valid alone.
  const printed = files.has(operand.value) ? run() : leniently(scope, run);
  return isShell ? joinTexts([output, printed]) : unknownOutput(sourcesOf([output, printed]));
}
