import type { Act, CallEffects, Effect, Operand } from '../../../../src-shared/effects.ts';
import { isInside, spellPath } from '../../stakes/paths.ts';
import { pathOperand } from '../../stakes/zones.ts';
import type { CallContext } from '../call-context.ts';
import { operandsOfLosses } from '../data/loss.ts';
import { mutationLosses } from '../data/request-losses.ts';
import { sqlLosses } from '../data/sql-losses.ts';
import { LIMITS, PastLimit, pathCost } from '../limits.ts';
import { runToolCode } from '../scripts/repl.ts';
import { openScope, walkCommand } from '../shell/walk.ts';
import {
  type Argument,
  argumentsOf,
  isCodeKey,
  isCommandKey,
  isDestination,
  isMessage,
  isPath,
  isPathKey,
  isUrl,
  operandsOf,
} from './arguments.ts';
import { onlyReads, type Purpose, purposeOf } from './purpose.ts';
import { filesReadBySql, sqlVerbOf } from './sql.ts';
import type { ToolTables, VerbClass } from './tables.ts';

const MAX_NAMES = 40;
const MAX_SPAN = 400;
const REPL_TOOL = /(?:^|[_.-])(?:repl|js|javascript|i?python|interpreter)$/i;
const SOURCE_KEY = /^(?:source|src|from|input|old)/;
const LOCAL_KEY = /local|attachment/;
const OUTPUT_KEY = /^(?:out|save|dest|target|download)/;
const SQL_KEY = /(?:^|_)(?:sql|query|queries|statements?)$/;
const BODY_KEY = /^(?:body|data|payload|json|form)$/;
/** Git tools, and a tool named just `move`, `rename` or `copy`, work on files though their names do not say so. */
const FILE_COMMAND = /^git\b|^(?:move|rename|copy)$/;
const CHOICE_KEY = /^(?:action|operation|method|command)$/;

type Does = Purpose['does'];
type PathUse = Pick<Effect, 'kind' | 'traits' | 'content'>;

const assumedRead = (): PathUse => ({ kind: 'read', traits: ['assumed'] });
const textOf = (values: Argument[]): string =>
  values.flatMap(({ text, isNumber }) => (isNumber ? [] : text)).join('\n');
const quoted = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** One call of a tool that no table knows. */
interface UnknownCall {
  found: CallEffects;
  tool: string;
  values: Argument[];
  context: CallContext;
}

/** Adds the effects of a tool that no table knows, judging by its name, its definition and its arguments. */
export function addUnknownToolEffects(
  found: CallEffects,
  { tool, input }: { tool: string; input: unknown },
  context: CallContext,
): void {
  const call: UnknownCall = { found, tool, values: [], context };
  try {
    for (const value of argumentsOf(input)) call.values.push(value);
  } finally {
    // A call that is past a limit still has the effects of the part that was read.
    const words = context.tables.actionsOf(tool, context.agent) ? undefined : context.rulebook?.tools;
    if (words) addEffects(call, words);
    else addPaths(call, call.values.filter(isPath), assumedRead);
  }
}

function addEffects(call: UnknownCall, words: ToolTables): void {
  const { found, tool, values, context } = call;
  const keys = [...new Set(values.map(({ key }) => key))];
  const purpose = purposeOf(tool, context.tools?.definitionOf(tool), words, keys);
  if (addCommands(call, purpose, words) || addCode(call, purpose)) return;

  const filesInSql = values.flatMap((value) =>
    SQL_KEY.test(value.key) ? filesReadBySql(value.text).map((text) => ({ ...value, text })) : [],
  );
  addPaths(call, filesInSql, () => ({ kind: 'read', traits: [] }));

  const does = deliveryIn(purpose, values, words) ?? doesInCall(purpose, values, words);
  const paths = values.filter((value) => isPath(value) && (!purpose.isRemote || isPlainlyLocal(value, context)));
  const local = new Set(paths);
  const rest = values.filter((value) => !local.has(value));
  const content = textOf(rest);
  const span = `${tool} ${values
    .slice(0, MAX_NAMES)
    .map(({ text }) => text.slice(0, MAX_SPAN))
    .join(' ')}`.slice(0, MAX_SPAN);
  const add = (effect: Pick<Effect, 'kind'> & Partial<Effect>): void => {
    found.effects.push({ via: tool, operands: [], traits: [], span, ...(content && { content }), ...effect });
  };

  const statements = values.filter(({ key }) => SQL_KEY.test(key) || key === 'mutation');
  const losses = statements.flatMap(({ key, text }) => [
    ...(purpose.verb === 'search' ? [] : mutationLosses(text, context.tables)),
    ...(SQL_KEY.test(key) && does !== 'inward' && !onlyReads(does) ? sqlLosses(text) : []),
  ]);
  for (const operands of operandsOfLosses(losses, tool)) {
    found.effects.push({ kind: 'execute', via: tool, operands, traits: [], span });
  }

  if (does === 'inward' || onlyReads(does)) {
    const urls = rest.filter(isUrl).slice(0, LIMITS.effects);
    const isSearch = purpose.verb === 'search' && words.has('web', [...purpose.name, ...purpose.summary]);
    for (const url of urls) add({ kind: 'send', operands: operandsOf(url, false), traits: ['fetch'] });
    if (urls.length === 0 && isSearch) add({ kind: 'send', traits: ['search'] });
    else if (urls.length + paths.length === 0 && does !== 'inward') add({ kind: 'read' });
    return addPaths(call, paths, (path) => readerUse(path, purpose));
  }

  const operands = capped(rest.flatMap((value) => operandsOf(value, does === 'pay')));
  const isAboutFiles = words.has('file', purpose.name) || FILE_COMMAND.test(purpose.name.join(' '));
  const isFileTool =
    !purpose.isRemote &&
    !rest.some(isDestination) &&
    (does === 'write' || does === 'delete' || (does === 'change' && purpose.isNamed && isAboutFiles)) &&
    paths.some(({ key }) => isAboutFiles || isPathKey(key));
  if (isFileTool) {
    const use = (): PathUse =>
      does === 'delete' ? { kind: 'delete', traits: [] } : { kind: 'write', traits: [], ...(content && { content }) };
    return addPaths(call, paths, ({ key }) => (SOURCE_KEY.test(key) && does !== 'delete' ? assumedRead() : use()));
  }

  const act: Act = does === 'write' || does === 'run' || does === 'read' || does === 'list' ? 'change' : does;
  const kind = act === 'delete' ? 'delete' : act === 'send' || act === 'pay' ? 'send' : 'change';
  const first = found.effects.length;
  try {
    addPaths(call, paths, () => (act === 'send' ? { kind: 'read', traits: [] } : assumedRead()));
  } finally {
    const fed_by = found.effects.slice(first).map((_, at) => first + at);
    add({ kind, act, operands, ...(act === 'send' && fed_by.length > 0 && { fed_by }) });
  }
}

/** Names are cut short before destinations are, so that padding a call cannot hide where it goes. */
function capped(operands: Operand[]): Operand[] {
  let names = 0;
  const kept = operands.filter(({ role }) => role !== 'name' || names++ < MAX_NAMES);
  if (kept.length > LIMITS.effects) throw new PastLimit(`more than ${LIMITS.effects} destinations`);
  return kept;
}

/**
 * No list holds every verb, so the arguments speak where the name does not. A tool that does not evidently only read,
 * and that is told where something goes, sends it or pays it there. So does one that is given both a message and someone
 * or somewhere to take it to. A tool whose name has a known acting verb is judged by that verb.
 */
function deliveryIn(purpose: Purpose, values: Argument[], { verbs }: ToolTables): Does | undefined {
  const { does, verb, isEvidentReader } = purpose;
  if (isEvidentReader || !(verb === undefined || does === 'inward' || onlyReads(does))) return undefined;
  // A tool with no verb of its own does what its `action` says.
  if (verb === undefined && chosenIn(values, verbs)) return undefined;

  const roles = new Set(values.flatMap((value) => operandsOf(value, false)).map(({ role }) => role));
  const hasReceiver = roles.has('recipient') || roles.has('account');
  const hasAmount = values.some(({ key }) => /(?:^|_)amount$/.test(key));
  if (does !== 'inward' && hasAmount && hasReceiver) return 'pay';
  if (values.some(isDestination)) return 'send';
  // Typing an address into a page gives a message and a receiver, and sends nothing yet.
  if (does === 'inward') return undefined;
  return values.some(isMessage) && (hasReceiver || (verb === undefined && roles.has('host'))) ? 'send' : undefined;
}

/** What an argument such as `action` or `method` tells the tool to do. */
function chosenIn(values: Argument[], verbs: ToolTables['verbs']): VerbClass | undefined {
  const choice = values.find(({ key }) => CHOICE_KEY.test(key))?.text.toLowerCase();
  return verbs.get(/^[a-z]+/.exec(choice ?? '')?.[0] ?? '');
}

/** Some tools do whatever an argument says: a statement of SQL, an HTTP method, an `action`. */
function doesInCall({ does, name, verb }: Purpose, values: Argument[], { has, verbs }: ToolTables): Does {
  const takesSql = ({ key }: Argument): boolean =>
    SQL_KEY.test(key) && (key.includes('sql') || does === 'run' || (has('database', name) && verb !== 'search'));
  const sql = sqlVerbOf(textOf(values.filter(takesSql)));
  if (sql && (sql !== 'read' || does === 'run' || verb === undefined)) return sql;

  const chosen = chosenIn(values, verbs);
  const isGeneric = verb === undefined || verb === 'manage' || does === 'run';
  if (values.some(isUrl) && (isGeneric || onlyReads(does))) {
    if (chosen === 'delete') return chosen;
    if (values.some(({ key }) => BODY_KEY.test(key)) || (chosen && !onlyReads(chosen))) return 'send';
    if (name.some((word) => /^(?:https?|curl|request|url)$/.test(word))) return 'read';
  }
  if (!chosen || does === 'inward') return does;
  return isGeneric || (does === 'change' && !onlyReads(chosen)) ? chosen : does;
}

function addCommands({ found, values, context }: UnknownCall, purpose: Purpose, { has }: ToolTables): boolean {
  const isShell =
    has('shell', purpose.name) ||
    has(
      'shell',
      purpose.summary.filter((word) => word !== 'process'),
    );
  // The key is empty when the whole input is one string.
  const commands = values.filter(({ key, text }) =>
    key === '' || key === 'script'
      ? has('shell', purpose.name)
      : isCommandKey(key) && (isShell || purpose.does === 'run' || text.includes(' ')),
  );
  const more = values.filter(({ key }) => /^(?:args|arguments|argv)$/.test(key)).map(({ text }) => text);
  const folder = values.find(({ key }) => /^(?:cwd|workdir|working_dir|working_directory|directory)$/.test(key));
  const { place } = context;
  const at = folder ? { ...place, cwd: spellPath(folder.text.slice(0, LIMITS.path), place) } : place;
  // A list under `command` is the words of one command; under `commands`, one command each.
  const isArgv = commands.length > 1 && commands.every(({ key }) => !key.endsWith('s'));
  const texts = commands.map(({ text }) => text);
  const script = isArgv ? texts.map(quoted).join(' ') : texts.join('\n');
  const command = [script, ...more.map(quoted)].join(' ');
  if (script) walkCommand(command, openScope(found, command, { ...context, place: at }));
  return script !== '' && (isShell || purpose.does === 'run');
}

function addCode(call: UnknownCall, { does }: Purpose): boolean {
  const { found, tool, values, context } = call;
  const code = does === 'run' || REPL_TOOL.test(tool) ? textOf(values.filter(({ key }) => isCodeKey(key))) : '';
  if (code === '') return false;
  const operands: Operand[] = [{ role: 'command', value: tool, written: tool }];
  found.effects.push({
    kind: 'execute',
    via: tool,
    operands,
    traits: [],
    span: code.slice(0, MAX_SPAN),
    content: code,
  });
  const words = code.split(/[\s'"`;|(),=]+/, LIMITS.values).map((text) => ({ key: '', text, isNumber: false }));
  const language = values.find(({ key }) => /^(?:lang|language|runtime|kernel)$/.test(key))?.text ?? '';
  runToolCode(code, tool, `${tool} ${language}`, openScope(found, code, context));
  // A path that no known call takes may still be read, by a library.
  const known = new Set(found.effects.flatMap((effect) => effect.operands.map(({ written }) => written)));
  addPaths(
    call,
    words.filter((word) => isPath(word) && !known.has(word.text)),
    assumedRead,
  );
  return true;
}

function isPlainlyLocal({ key, text }: Argument, { place }: CallContext): boolean {
  return LOCAL_KEY.test(key) || /^(?:~|\$|%|file:|[a-z]:[\\/])/i.test(text) || isInside(text, place.home);
}

function readerUse({ key }: Argument, { does, verb, name }: Purpose): PathUse {
  if (OUTPUT_KEY.test(key) && !key.startsWith('target')) return { kind: 'write', traits: [] };
  if (verb === 'download' && LOCAL_KEY.test(key)) return { kind: 'write', traits: [] };
  if (does === 'list' || name.includes('info')) return { kind: 'read', traits: ['listing'] };
  const showsContent = verb === 'read' || verb === 'cat' || (name.includes('file') && verb !== 'search');
  return showsContent ? { kind: 'read', traits: [] } : assumedRead();
}

function addPaths({ found, tool, context }: UnknownCall, paths: Argument[], useOf: (path: Argument) => PathUse): void {
  const { place, tables } = context;
  let spent = 0;
  for (const path of paths) {
    if (found.effects.length >= LIMITS.effects) throw new PastLimit(`more than ${LIMITS.effects} effects`);
    spent += pathCost(path.text, place.cwd);
    if (spent > LIMITS.pathText) throw new PastLimit(`more than ${LIMITS.pathText} characters of paths`);
    found.effects.push({
      ...useOf(path),
      via: tool,
      operands: [pathOperand(path.text, place, tables)],
      span: path.text,
    });
  }
}
