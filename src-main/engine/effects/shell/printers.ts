import { posix } from 'node:path';
import { spellPath } from '../../stakes/paths.ts';
import { type Scope, spend } from './scope.ts';
import { type Argument, joinTexts, literal, NOTHING, sourcesOf, type Text } from './text.ts';
import { lookUp } from './variables.ts';

/** Works out what a program prints. `output` is what its table entry says, and is used if this returns undefined. */
type Printer = (args: Argument[], scope: Scope, input: Text, output: Text) => Text | undefined;

const ESCAPE = /\\(?:x([0-9a-f]{1,2})|u([0-9a-f]{4})|(0?[0-7]{1,3})|([nt\\]))/gi;
const PLACEHOLDER = /%%|%[-+ #0-9.]{0,12}[a-z]/gi;

/** The programs whose output commonly becomes a path or code. Their effects come from the tables. */
export const PRINTERS: ReadonlyMap<string, Printer> = new Map<string, Printer>([
  ['echo', echo],
  ['printf', printf],
  ['base64', decoder(/^(?:-[a-z]*d[a-z]*|--decode)$/i, 'base64')],
  ['xxd', decoder(/^-r/, 'hex')],
  ['rev', (_args, _scope, _input, output) => edited(output, (text) => text.replace(/.+/g, reversed))],
  ['mktemp', mktemp],
  ['pwd', (_args, scope) => lookUp('PWD', scope)?.[0]],
  ['whoami', (_args, scope) => lookUp('USER', scope)?.[0]],
  ['dirname', ([path]) => edited(path, (text) => posix.dirname(text))],
  ['basename', ([path, suffix]) => edited(path, (text) => posix.basename(text, suffix?.text))],
  ['realpath', absolutePath],
  ['readlink', absolutePath],
  ['which', (args) => edited(args.at(-1), (name) => `/usr/bin/${name}`)],
  ['command', ([flag, name]) => (flag?.text === '-v' ? edited(name, (text) => `/usr/bin/${text}`) : undefined)],
  ['git', repositoryRoot],
]);

function edited(value: Text | undefined, edit: (text: string) => string): Text | undefined {
  return value?.exact ? { text: edit(value.text), exact: true, from: value.from } : undefined;
}

function reversed(line: string): string {
  return line.split('').reverse().join('');
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, hex?: string, unicode?: string, octal?: string, letter?: string) => {
    if (letter) return { n: '\n', t: '\t' }[letter] ?? letter;
    return String.fromCharCode(Number.parseInt(hex ?? unicode ?? octal ?? '0', octal ? 8 : 16));
  });
}

function echo(args: Argument[]): Text {
  const start = args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const flags = joinTexts(start < 0 ? args : args.slice(0, start)).text;
  const { text, exact, from } = joinTexts(start < 0 ? [] : args.slice(start), ' ');
  return { text: (flags.includes('e') ? unescaped(text) : text) + (flags.includes('n') ? '' : '\n'), exact, from };
}

function printf(args: Argument[], scope: Scope): Text {
  const variable = args[0]?.text === '-v' ? args[1]?.text : undefined;
  const [format, ...values] = args.slice(variable ? 2 : args[0]?.text === '--' ? 1 : 0);
  if (!format) return NOTHING;
  const template = unescaped(format.text);
  let text = '';
  let used = 0;
  // The format is used again until the values run out.
  do {
    spend(scope, 'expandedText', template.length);
    text += template.replace(PLACEHOLDER, (placeholder) => {
      if (placeholder === '%%') return '%';
      const value = values[used++]?.text ?? '';
      return placeholder.endsWith('b') ? unescaped(value) : value;
    });
  } while (used > 0 && used < values.length);

  const printed = { text, exact: args.every(({ exact }) => exact), from: sourcesOf(args) };
  if (variable) scope.variables.set(variable, [printed]);
  return variable ? NOTHING : printed;
}

function decoder(flag: RegExp, encoding: 'base64' | 'hex'): Printer {
  return (args, _scope, _input, output) =>
    edited(output, (text) =>
      args.some((argument) => flag.test(argument.text))
        ? Buffer.from(text.replace(/\s/g, ''), encoding).toString()
        : Buffer.from(text).toString(encoding),
    );
}

function mktemp(args: Argument[], scope: Scope): Text {
  const folder = args[args.findIndex(({ text }) => text === '-p') + 1 || args.length];
  const template = args.find(({ text }) => text.includes('/') && text.includes('XXX'));
  // The count keeps two temporary files of one call apart.
  return template ?? joinTexts([folder ?? literal('/tmp'), literal(`/tmp.XXXXXX${scope.walk.spent.commands}`)]);
}

function absolutePath(args: Argument[], scope: Scope): Text | undefined {
  return edited(args.at(-1), (text) => spellPath(text, scope.place));
}

function repositoryRoot(args: Argument[], { place }: Scope): Text | undefined {
  if (args.length !== 2 || args[1]?.text !== '--show-toplevel') return undefined;
  return { text: place.workspace ?? place.cwd, exact: false, from: [] };
}
