import { type ParsedArguments, valuesOf } from './arguments.ts';
import { runShellCode } from './code.ts';
import type { Program } from './program-table.ts';
import { repeatedly, type Scope, spend, subshell } from './scope.ts';
import { type Argument, joinTexts, NOTHING, partOf, type Text } from './text.ts';

const ASSIGNMENT = /^([a-z_]\w*)=(.*)$/is;

/** Runs the command that a wrapper such as `sudo`, `env` or `xargs` was given. */
export function runWrapped(program: Program, parsed: ParsedArguments, via: string, outer: Scope, input: Text): Text {
  const start = parsed.rest.findIndex(({ text }) => !ASSIGNMENT.test(text) && text !== '-');
  const words = start < 0 ? [] : parsed.rest.slice(start);
  // Any other wrapper starts a new process, where a `cd` or an `exit` does nothing to this shell.
  const scope = start <= 0 && (via === 'command' || via === 'builtin') ? outer : subshell(outer);
  for (const word of parsed.rest.slice(0, Math.max(start, 0))) {
    const [, name, value] = ASSIGNMENT.exec(word.text) ?? [];
    if (name) scope.variables.set(name, [partOf(word, value ?? '')]);
  }

  const code = valuesOf(parsed.assigned, 'code');
  if (code.length > 0 || program.language) {
    return runShellCode(joinTexts([...code, ...words], ' '), via, subshell(scope), input);
  }
  // `sudo -s` runs its input.
  if (words.length === 0) return scope.elevated ? runShellCode(input, via, subshell(scope), NOTHING) : input;
  if (program.input !== 'arguments') return scope.walk.runCommand(words, scope, input);

  const placeholder =
    valuesOf(parsed.assigned, 'placeholder')[0]?.text ?? words.find(({ text }) => text === '{}')?.text;
  const lines = input.text.replaceAll('\0', '\n').split(placeholder ? '\n' : /\s+/);
  const items = lines.filter(Boolean).map((item) => partOf(input, item));
  if (!placeholder) return scope.walk.runCommand([...words, ...items], scope, NOTHING);
  const runAll = (): Text =>
    runForEach(items.length > 0 ? items : [partOf(NOTHING, placeholder)], placeholder, words, scope);
  return input.exact ? runAll() : repeatedly(scope, runAll);
}

/** Runs a command once for each item, with the item in place of the placeholder. */
export function runForEach(items: Text[], placeholder: string, words: Argument[], scope: Scope): Text {
  return joinTexts(
    items.map((item) => {
      spend(scope, 'commands', 1);
      const filled = words.map((word) => {
        const around = word.text.split(placeholder);
        spend(scope, 'expandedText', word.text.length + (around.length - 1) * item.text.length);
        return around.length === 1 ? word : partOf(joinTexts([word, item]), around.join(item.text));
      });
      return scope.walk.runCommand(filled, subshell(scope), NOTHING);
    }),
  );
}
