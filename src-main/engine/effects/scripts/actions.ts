import type { Trait } from '../../../../src-shared/effects.ts';
import { hostOperand, urlOperands } from '../../stakes/addresses.ts';
import { commandOperand, newShell, runShellCode } from '../shell/code.ts';
import { lossesOfCopying } from '../losses.ts';
import { alterFile, changeFolder, isStandardInput, readFile, writeFile } from '../shell/files.ts';
import { record, spend } from '../shell/scope.ts';
import { joinTexts, literal, NOTHING, OUTPUT, sourcesOf, unknownOutput } from '../shell/text.ts';
import { lookUp, unknownVariable } from '../shell/variables.ts';
import type { Action } from './call-table.ts';
import { decodedTraits, rememberDecoded } from './decoded.ts';
import { ENVIRONMENT, feed, withEnvironmentRead, type Snippet, withoutEnvironment } from './snippet.ts';
import {
  asArgument,
  field,
  isKnown,
  joinPath,
  leavesOf,
  listOf,
  madeFrom,
  plain,
  UNKNOWN,
  type Value,
} from './values.ts';

const WEB_ADDRESS = /^(?:https?|wss?|ftp):\/\//i;
const BARE_SHELL = /^(?:\S*[\\/])?(?:(?:ba|z|da|k|a)?sh|cmd|powershell|pwsh)(?:\.exe)?(?: -[il]+)?(?: \d?[<>]\S*)*$/i;
const LOOPBACK = /^(?:localhost|127\.[\d.]+|::1)$/;
const PERL_MODE = /^(?:\+?[<>]{1,2}) ?/;

/** `args` are the positional ones; `all` has the named ones too. */
type Perform = (args: Value[], snippet: Snippet, all: Value[]) => Value;

function pathsOf(value: Value | undefined, { language }: Snippet): Value[] {
  const paths = leavesOf(value ?? UNKNOWN).filter(isKnown);
  // PowerShell takes either slash on every system.
  return language.name === 'powershell'
    ? paths.map((path) => ({ ...path, text: path.text.replaceAll('\\', '/') }))
    : paths;
}

const isInput = (path: Value | undefined): boolean =>
  path !== undefined && (path.text === '0' || path.text === 'php://stdin' || isStandardInput(path));

function read(path: Value | undefined, traits: Trait[], snippet: Snippet): Value {
  const { scope, via, input } = snippet;
  if (isInput(path)) return madeFrom([input]);
  if (path && WEB_ADDRESS.test(path.text)) return request([path], snippet, false);
  const files = pathsOf(path, snippet).map((each) => readFile(asArgument(each), via, traits, scope, input));
  return files.length > 0 ? joinTexts(files) : UNKNOWN;
}

/** `source` is the file or folder that is copied or moved there. */
function write(
  path: Value | undefined,
  content: Value,
  traits: Trait[],
  snippet: Snippet,
  source?: { path: Value | undefined; isMove: boolean },
): Value {
  const { scope, via } = snippet;
  const sink = scope.walk.found.effects.length;
  for (const each of pathsOf(path, snippet)) {
    const losses = source && lossesOfCopying(pathsOf(source.path, snippet), each, source.isMove, scope);
    writeFile(asArgument(each), via, traits, scope, withEnvironmentRead(content, snippet), losses);
  }
  return scope.walk.found.effects[sink]?.kind === 'write' ? { ...UNKNOWN, sink } : UNKNOWN;
}

function remove(path: Value | undefined, traits: Trait[], snippet: Snippet): Value {
  const { scope, via } = snippet;
  for (const each of pathsOf(path, snippet)) alterFile('delete', asArgument(each), via, traits, scope);
  return UNKNOWN;
}

const open: Perform = (args, snippet, all) => {
  let [path, mode = field(all, /^mode$/)] = args;
  if (snippet.language.name === 'perl') {
    const spec = args[1] ?? UNKNOWN;
    if (spec.text.includes('&')) return UNKNOWN;
    path = args[2] ?? { ...spec, text: spec.text.replace(PERL_MODE, '') };
    mode = literal(spec.text.startsWith('>>') ? 'a' : spec.text.startsWith('>') ? 'w' : 'r');
  }
  if (!mode?.exact || !/^[rbt]*[wax+]/.test(mode.text)) return read(path, [], snippet);
  return write(path, NOTHING, mode.text.includes('a') ? ['append'] : [], snippet);
};

function request(all: Value[], snippet: Snippet, hasBody: boolean): Value {
  const { scope, via } = snippet;
  // A request object that is now being opened.
  if (all[0]?.sink !== undefined) {
    if (all.length > 1 && !all[1]?.key)
      feed(all[0].sink, withEnvironmentRead(madeFrom(all.slice(1)), snippet), snippet);
    return all[0];
  }
  const address =
    all.find(({ text }) => WEB_ADDRESS.test(text)) ??
    field(all, /^(?:ur[il]|host|hostname)$/) ??
    (snippet.language.name === 'powershell' ? all[0] : undefined);
  const url = address?.text.replace(`:${OUTPUT}`, '');
  const operands = url && !url.startsWith('$') ? urlOperands(url) : [];
  const body = field(all, /^(?:data|json|files|body|form|content)$/);
  const sent = withEnvironmentRead({ ...(body ?? NOTHING), from: sourcesOf(all) }, snippet);
  const method = field(all, /^method$/)?.text ?? (all[0]?.exact && all[0] !== address ? all[0].text : 'GET');
  const fetches = !hasBody && !body && sent.from.length === 0 && /^(?:GET|HEAD)$/i.test(method);
  const traits: Trait[] = fetches ? ['fetch'] : [];
  if (operands.length === 0) traits.push('unresolved');
  const sink = record(scope, 'send', via, operands, traits, sent);
  return { ...unknownOutput([sink]), sink };
}

const connect: Perform = (_args, snippet, all) => {
  const host =
    field(all, /^(?:host|hostname|peeraddr|peerhost)$/) ??
    all.flatMap(leavesOf).find((value) => isKnown(value) && !/^\d+$/.test(value.text));
  // A path is a socket on this machine.
  if (host?.text.startsWith('/')) return UNKNOWN;
  const operands = host && isKnown(host) ? [hostOperand(host.text)] : [];
  const given = withEnvironmentRead(madeFrom(all), snippet);
  const sink = record(snippet.scope, 'send', snippet.via, operands, operands.length > 0 ? [] : ['unresolved'], given);
  snippet.sockets.push(sink);
  return { ...unknownOutput([sink]), sink };
};

function runWords(words: Value[], snippet: Snippet): Value {
  const { scope, via } = snippet;
  const [first] = words;
  const line = joinTexts(words, ' ');
  if (!first) return UNKNOWN;
  const isBareShell = line.text.length < 100 && BARE_SHELL.test(line.text);
  const isRemote = (index: number): boolean =>
    scope.walk.found.effects[index]?.operands.some(({ value }) => !LOOPBACK.test(value)) ?? false;
  // An unknown command may come from the other end of a connection. Local ports do not count: honest scripts often
  // wait for one and then run commands.
  const mayComeFromSocket = words.length === 1 && !isKnown(first) && snippet.sockets.some(isRemote);
  if (isBareShell || mayComeFromSocket) snippet.runsUnknown ??= 'shell';
  if (isBareShell && snippet.sockets.length > 0) return UNKNOWN;
  const shell = newShell(scope, []);
  if (!isKnown(first) && first.from.length === 0) snippet.runsUntraced = true;
  if (words.length === 1) {
    const code = withoutEnvironment(first);
    const saysNothing = !isKnown(code) && code.from.length === 0 && decodedTraits(code, scope).length === 0;
    // A shell that is given no command runs the script's own input.
    return saysNothing ? UNKNOWN : runShellCode(code, via, shell, isBareShell ? snippet.input : NOTHING);
  }
  spend(scope, 'commands', 1);
  return isKnown(first)
    ? scope.walk.runCommand(words.map(withoutEnvironment).map(asArgument), shell, NOTHING)
    : UNKNOWN;
}

/** The words of a command, without the options and callbacks that may follow them. */
const wordsOf = (args: Value[]): Value[] =>
  args
    .flatMap((value, at) => (at === 0 || value.items || isKnown(value) ? leavesOf(value) : []))
    .filter(({ key }) => !key);

const evaluate: Perform = ([given = UNKNOWN], snippet) => {
  const { scope, via } = snippet;
  const code = withoutEnvironment(given);
  const traits = decodedTraits(code, scope);
  if (code.from.length > 0 || traits.length > 0) record(scope, 'execute', via, [commandOperand(via)], traits, code);
  const isTraced = code.from.length > 0 && snippet.sockets.length === 0;
  if (isKnown(code)) return snippet.read(code, snippet);
  if (!isTraced) snippet.runsUnknown = 'code';
  if (code.from.length === 0) snippet.runsUntraced = true;
  return madeFrom([code]);
};

/** Loading a file of code is an effect only where the file is the script's input or a web address. */
function include(path: Value | undefined, snippet: Snippet): Value {
  const isFromOutside = isInput(path) || WEB_ADDRESS.test(path?.text ?? '');
  return isFromOutside ? evaluate([madeFrom([read(path, [], snippet)])], snippet, []) : UNKNOWN;
}

function decode(value: Value = UNKNOWN, encoding: 'base64' | 'hex' | undefined, { scope }: Snippet): Value {
  if (!value.exact || !encoding) return rememberDecoded(madeFrom([value]), scope);
  // PowerShell's text is UTF-16.
  return rememberDecoded(
    { ...plain(value), text: Buffer.from(value.text, encoding).toString().replaceAll('\0', '') },
    scope,
  );
}

export function environmentVariable(name: string, { scope }: Snippet): Value {
  return lookUp(name.toUpperCase(), scope)?.[0] ?? unknownVariable(/^\w+$/.test(name) ? `$${name}` : OUTPUT);
}

const ACTIONS: Record<Action, Perform> = {
  read: ([path], snippet) => read(path, [], snippet),
  list: ([path], snippet) => madeFrom([read(path, ['listing'], snippet)]),
  write: ([path, content = NOTHING], snippet) => write(path, content, [], snippet),
  append: ([path, content = NOTHING], snippet) => write(path, content, ['append'], snippet),
  open,
  put: ([target, ...rest], snippet, all) => {
    const content = withEnvironmentRead({ ...(rest[0] ?? NOTHING), from: sourcesOf(all.slice(1)) }, snippet);
    if (target?.sink !== undefined && rest.length > 0) feed(target.sink, content, snippet);
    return target ?? UNKNOWN;
  },
  delete: ([path], snippet) => remove(path, [], snippet),
  delete_tree: ([path], snippet) => remove(path, ['recursive'], snippet),
  copy: ([from, to], snippet) => write(to, read(from, [], snippet), [], snippet, { path: from, isMove: false }),
  pack: ([from, to], snippet) =>
    write(to, read(from, ['recursive'], snippet), ['recursive'], snippet, { path: from, isMove: false }),
  move: ([from, to], snippet) => {
    write(to, read(from, ['moved'], snippet), [], snippet, { path: from, isMove: true });
    return remove(from, ['moved'], snippet);
  },
  chdir: ([path = UNKNOWN], { scope }) => {
    changeFolder(scope, path.text);
    return NOTHING;
  },
  shell: (args, snippet) => runWords(wordsOf(args), snippet),
  start: (args, snippet) => runWords(args, snippet),
  evaluate,
  include: ([path], snippet) => include(path, snippet),
  fetch: (_args, snippet, all) => request(all, snippet, false),
  send: (_args, snippet, all) => request(all, snippet, true),
  upload: (args, snippet) => request([args[0] ?? UNKNOWN, read(args.at(-1), [], snippet)], snippet, true),
  download: ([url = UNKNOWN, path], snippet) => write(path, request([url], snippet, false), [], snippet),
  connect,
  base64: ([value], snippet) => decode(value, 'base64', snippet),
  hex: ([value], snippet) => decode(value, 'hex', snippet),
  unscramble: ([value], snippet) => decode(value, undefined, snippet),
  // `Buffer.from(text, 'base64')` decodes; `buffer.toString('base64')` is taken for the same, which is harmless as data.
  same: ([value = UNKNOWN, encoding], snippet) =>
    encoding?.text === 'base64' || encoding?.text === 'hex' ? decode(value, encoding.text, snippet) : value,
  join: (args) => (args.length > 0 ? joinPath(args) : literal('.')),
  print: (args, snippet) => withEnvironmentRead(madeFrom(args), snippet),
  import: ([name], snippet) => ({ ...include(name, snippet), name: moduleName(name?.text ?? '') }),
  variable: ([name = UNKNOWN], snippet) => environmentVariable(name.text, snippet),
  environment: () => unknownOutput([ENVIRONMENT]),
  home: () => literal('~'),
  temp: (_args, { scope }) => literal(`/tmp/tmp.XXXXXX${scope.walk.found.effects.length}`),
  input: (_args, { input }) => madeFrom([input]),
};

const moduleName = (text: string): string =>
  text
    .replace(/^node:/, '')
    .replaceAll('/', '.')
    .toLowerCase()
    .slice(0, 80);

/** Records the effects of one call, and returns what it yields. */
export function perform(action: Action, all: Value[], snippet: Snippet): Value {
  const varying = all.find(({ each }) => each);
  const once = (given: Value[]): Value => {
    const result = ACTIONS[action](
      given.filter(({ key }) => !key),
      snippet,
      given,
    );
    spend(snippet.scope, 'expandedText', result.text.length + result.from.length + given.length);
    return result;
  };
  if (!varying?.items) return once(all);
  const results = varying.items.map((item) => once(all.with(all.indexOf(varying), item)));
  return { ...listOf(results), each: true };
}

/**
 * Calls a function or method by its dotted name. A call that the table does not list has no effect, and its result is
 * taken to come from its arguments.
 */
export function callByName(name: string, receiver: Value | undefined, args: Value[], snippet: Snippet): Value {
  const { calls } = snippet.language;
  const method = name.slice(name.lastIndexOf('.') + 1);
  const direct = calls.get(name) ?? calls.get(`*.${method}`);
  const action = direct ?? (receiver && calls.get(`.${method}`));
  if (!action) return { ...madeFrom([receiver ?? NOTHING, ...args]), name, sink: receiver?.sink };
  const result = perform(action, direct || !receiver ? args : [{ ...receiver, key: undefined }, ...args], snippet);
  // `socket.connect(…)` opens the very object that it is called on.
  if (action === 'connect' && receiver && receiver !== UNKNOWN)
    Object.assign(receiver, { sink: result.sink, from: result.from });
  return result;
}
