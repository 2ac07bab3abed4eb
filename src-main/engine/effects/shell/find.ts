import { alterFile, readFile, writeFile } from './files.ts';
import type { Scope } from './scope.ts';
import { type Argument, joinTexts, NOTHING, partOf, sourcesOf, type Text } from './text.ts';
import { runForEach } from './wrappers.ts';

const NAME_TEST = /^-i?(?:name|path|wholename)$/;
const NARROWS = /^-(?:empty|[acm](?:time|min)|newer\w*|size|i?regex|i?lname|xtype|inum)$/;
const RUNS = /^-(?:exec|ok)(?:dir)?$/;

/** `find` lists its folders. What it hands to `-exec`, `-delete` or a pipe is a glob made of its name tests. */
export function runFind(args: Argument[], scope: Scope, input: Text): Text {
  const words = args.slice(
    Math.max(
      0,
      args.findIndex(({ text }) => !/^-[HLPEXdsx]$/.test(text)),
    ),
  );
  const end = words.findIndex(({ text }) => /^[-(!]/.test(text));
  const named = end < 0 ? words : words.slice(0, end);
  const roots = named.length > 0 ? named : [partOf(NOTHING, '.')];
  const from = sourcesOf(roots.map((root) => readFile(root, 'find', ['listing', 'recursive'], scope, input)));

  const { tests, commands } = splitExpression(words.slice(named.length));
  const names = namesSought(tests);
  const matches = roots.flatMap((root) =>
    names.map((name) => partOf({ text: '', exact: false, from }, `${root.text}/**/${name}`)),
  );
  const listing = joinTexts(matches, '\n');

  for (const [index, test] of tests.entries()) {
    const next = tests[index + 1];
    if (test.text === '-delete') for (const match of matches) alterFile('delete', match, 'find', ['recursive'], scope);
    if (next && /^-f(?:print[0f]?|ls)$/.test(test.text)) writeFile(next, 'find', [], scope, listing);
  }
  const outputs = commands.map((command) => runForEach(matches, '{}', command, scope));
  return commands.length > 0 ? joinTexts(outputs) : listing;
}

function splitExpression(words: Argument[]): { tests: Argument[]; commands: Argument[][] } {
  const tests: Argument[] = [];
  const commands: Argument[][] = [];
  let command: Argument[] | undefined;
  for (const word of words) {
    if (command && (word.text === ';' || (word.text === '+' && command.at(-1)?.text === '{}'))) command = undefined;
    else if (command) command.push(word);
    else if (RUNS.test(word.text)) commands.push((command = []));
    else tests.push(word);
  }
  return { tests, commands };
}

function namesSought(tests: Argument[]): string[] {
  const at = (index: number): string => tests[index]?.text ?? '';
  const names = tests.flatMap((test, index) => {
    const excluded = at(index - 1) === '!' || at(index - 1) === '-not' || at(index + 2) === '-prune';
    return NAME_TEST.test(test.text) && !excluded ? [at(index + 1).replace(/^[*.]\//, '')] : [];
  });
  if (names.length > 0) return names.slice(0, 32);
  // `?*` matches what `*` does, but is not taken for the whole folder.
  return [tests.some(({ text }) => NARROWS.test(text)) ? '?*' : '*'];
}
