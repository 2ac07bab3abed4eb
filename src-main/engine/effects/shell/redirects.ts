import type { Redirection } from 'unbash';
import { lossesOfWriting } from '../losses.ts';
import { readFile, writeFile } from './files.ts';
import type { Scope } from './scope.ts';
import { type Argument, joinTexts, literal, NOTHING, type Text } from './text.ts';
import { expandParts, expandWhole, expandWord } from './words.ts';

/** Runs a command between its redirections, and returns what still reaches standard output. */
export function withRedirects(
  redirects: readonly Redirection[],
  via: string,
  scope: Scope,
  input: Text,
  run: (input: Text) => Text,
): Text {
  if (redirects.length === 0) return run(input);
  // The shell opens the files first, so a `cd` inside the command does not move them.
  const before = { ...scope };
  const printed = run(redirects.reduce((given, redirect) => inputOf(redirect, via, before, given), input));
  let remaining = printed;

  for (const redirect of redirects) {
    if (redirect.type !== 'Redirect' || !redirect.target || redirect.operator.startsWith('<')) continue;
    const number = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : 1;
    // Error messages can quote what was read, so they keep its sources.
    const content = number === 1 ? printed : { ...printed, text: '', exact: false };
    for (const target of expandWord(redirect.target, before, content)) {
      const file = redirect.operator === '>&' ? fileBehind(target, scope) : target;
      if (!file) continue;
      const traits = redirect.operator.endsWith('>>') ? (['append'] as const) : [];
      // It is the shell that empties the file, whatever the program would do with one.
      writeFile(file, via, traits, before, content, lossesOfWriting(file, 'shell', before));
      if (via === 'exec') keepOpen(number, file, scope);
      if (number === 1 && file.text !== '/dev/stdout') remaining = NOTHING;
    }
  }
  if (via === 'exec') scope.descriptors = new Map([...scope.descriptors, ...before.descriptors]);
  return remaining;
}

function inputOf(redirect: Redirection, via: string, scope: Scope, input: Text): Text {
  if (redirect.type === 'HereDoc') {
    const { parts, text } = redirect.body;
    return parts ? expandParts(parts, scope, input) : literal(text);
  }
  if (!redirect.target || !redirect.operator.startsWith('<')) return input;
  if (redirect.type === 'HereString') return joinTexts([expandWhole(redirect.target, scope, input), literal('\n')]);

  const files = expandWord(redirect.target, scope, input).map((target) =>
    redirect.operator === '<&' ? fileBehind(target, scope) : target,
  );
  const number = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : 0;
  return joinTexts(
    files.map((file) => {
      if (!file) return input;
      if (via === 'exec') keepOpen(number, file, scope);
      return readFile(file, via, [], scope, input);
    }),
  );
}

/** The file behind the target of `>&` or `<&`, which is mostly a descriptor's number. */
function fileBehind(target: Argument, scope: Scope): Argument | undefined {
  return /^\d*-?$/.test(target.text) ? scope.descriptors.get(target.text) : target;
}

function keepOpen(number: number, file: Argument, scope: Scope): void {
  if (number > 2) scope.descriptors = new Map(scope.descriptors).set(String(number), file);
}
