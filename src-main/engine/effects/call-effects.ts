import type { CallEffects, Effect } from '../../../src-shared/effects.ts';
import { urlOperands } from '../stakes/addresses.ts';
import { spellPath } from '../stakes/paths.ts';
import { pathOperand } from '../stakes/zones.ts';
import { plainText } from '../text/reveal.ts';
import type { CallContext } from './call-context.ts';
import { LIMITS, PastLimit } from './limits.ts';
import { addToolLosses } from './losses.ts';
import { runPowerShell } from './powershell/launchers.ts';
import { applyPatch } from './scripts/patch.ts';
import { leniently, type Scope } from './shell/scope.ts';
import { literal } from './shell/text.ts';
import { openScope, walkCommand } from './shell/walk.ts';
import type { EffectTables, ToolAction } from './tables.ts';
import { addUnknownToolEffects } from './tools/unknown-tool.ts';
import { markToolEnvironment } from './tools/environment.ts';

interface Call {
  tool: string;
  input: unknown;
  unreadable?: string;
}

/** What a tool call would do. Never throws: what cannot be read is listed in `unreadable`. */
export function effectsOf(call: Call, context: CallContext): CallEffects {
  const found: CallEffects = { effects: [], unreadable: [] };
  try {
    const actions = context.tables.actionsOf(call.tool, context.agent);
    if (actions) addKnownToolEffects(found, call, actions, context);
    else addUnknownToolEffects(found, call, context);
    if (actions?.every(({ does }) => does === 'write') ?? true)
      addToolLosses(found.effects, call.tool, context.place, context.tables);
  } catch (error) {
    found.unreadable.push(
      error instanceof PastLimit
        ? { reason: 'past_limit', detail: `the call has ${error.message}` }
        : { reason: 'fault', detail: 'reading the call failed' },
    );
  }
  markToolEnvironment(found.effects, call, context);
  context.files?.label(found.effects);
  labelWrittenSettings(found.effects, call, context.tables);
  return found;
}

/** A program such as `jq` or `sed` makes the new text out of its arguments, so the whole command is searched for the setting. */
function labelWrittenSettings(effects: Effect[], { tool, input }: Call, { writtenSettings }: EffectTables): void {
  for (const { kind, via, operands, content = '' } of effects) {
    if (kind !== 'write') continue;
    for (const [name, { to, text }] of Object.entries(writtenSettings)) {
      const classes = operands[0]?.classes;
      if (!classes?.some((each) => to.includes(each))) continue;
      if (text.test(plainText(via === tool ? content : `${content}\n${JSON.stringify(input)}`))) classes.push(name);
    }
  }
}

function addKnownToolEffects(found: CallEffects, call: Call, actions: ToolAction[], context: CallContext): void {
  const malformed = (detail: string): void => void found.unreadable.push({ reason: 'malformed', detail });
  let acted = actions.length === 0;
  for (const action of actions) {
    // Agents share tool names but not argument names, so a call may not hide one argument behind another.
    const given = isBareInputOf(call, action, actions) ? [call.input] : valuesOf(call.input, action.on);
    const values = given.flatMap((value) => (isWordList(value) ? commandOf(value, action) : [value]));
    const subjects = values.filter((value) => typeof value === 'string');
    if (subjects.length < values.length) malformed(`the ${action.on[0]} of ${call.tool} is not text`);
    if (values.length === 0 && action.default !== undefined) subjects.push(action.default);
    acted ||= values.length > 0 || subjects.length > 0;
    for (const folder of foldersOf(call, action)) {
      for (const subject of subjects) addAction(found, call, action, subject, folder, context);
    }
  }
  if (!acted) malformed(`${call.tool} has no ${actions[0]?.on[0]}`);
}

/** Where an action starts from. A search may be given a list of folders. */
function foldersOf({ input }: Call, action: ToolAction): (string | undefined)[] {
  const given = valuesOf(input, action.folder).find((value) => typeof value === 'string' || isWordList(value));
  const folders = [given ?? []].flat();
  return folders.length > 0 ? folders : [undefined];
}

/** A tool may take its one argument as it is, in no object. */
function isBareInputOf({ input, unreadable }: Call, action: ToolAction, [first]: ToolAction[]): boolean {
  if (action.does === 'patch') return typeof input === 'string';
  const takesOne = action === first && action.default === undefined && action.content.length === 0;
  // Arguments that are still JSON text have not been read.
  return takesOne && !unreadable && (typeof input === 'string' ? !/^\s*\{\s*"/.test(input) : isWordList(input));
}

const urlsIn = (prose: string): string[] => prose.match(/https?:\/\/\S*[^\s.,;:!?)>"']/gi) ?? [];

const isWordList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((word) => typeof word === 'string');

/** Some agents give a command as a list of words, which no shell expands. */
function commandOf(words: string[], { does }: ToolAction): unknown {
  if (does === 'patch') return words.join('\n');
  if (does !== 'shell') return words;
  return words.map((word) => (/^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}

/** Keystrokes may go to any program. They are judged as far as they read as a shell command, and change no folder. */
function typeKeys(keys: string, scope: Scope): void {
  const lines = keys.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '');
  if (/\S[ \t]+\S|\//.test(lines)) leniently(scope, () => walkCommand(lines, scope));
  delete scope.walk.found.cwd;
}

function addAction(
  found: CallEffects,
  call: Call,
  action: ToolAction,
  subject: string,
  folder: string | undefined,
  context: CallContext,
): void {
  const { place, tables } = context;
  const texts = (names: string[]): string[] => valuesOf(call.input, names).filter((value) => typeof value === 'string');
  const content = texts(action.content).join('\n');
  const add = (effect: Pick<Effect, 'kind' | 'operands'> & Partial<Effect>): void => {
    const span = subject.slice(0, LIMITS.path);
    found.effects.push({ via: call.tool, traits: [...action.traits], span, ...(content && { content }), ...effect });
  };

  const scope = (): Scope =>
    openScope(found, subject, { ...context, place: folder ? { ...place, cwd: spellPath(folder, place) } : place });

  switch (action.does) {
    case 'shell':
      return walkCommand(subject, scope());
    case 'keys':
      return typeKeys(subject, scope());
    case 'patch':
      return void applyPatch(literal(subject), call.tool, scope());
    case 'powershell':
      return runPowerShell(subject, call.tool, scope());
    case 'fetch':
      return add({
        kind: 'send',
        operands: (action.in_prose ? urlsIn(subject) : [subject]).flatMap((url) => urlOperands(url)),
        traits: ['fetch'],
      });
    case 'search':
      return add({ kind: 'send', operands: [], traits: ['search'], content: subject });
    case 'delegate':
      return add({
        kind: 'execute',
        operands: [{ role: 'name', value: subject, written: subject }],
        traits: ['delegated'],
      });
    default: {
      // A glob that starts with `!` leaves files out.
      const pattern = action.folder.length > 0 && subject.startsWith('!') ? '.' : subject;
      const path = folder && !/^(?:[/~]|[a-z]:)/i.test(pattern) ? `${folder}/${pattern}`.replace(/\/\.$/, '') : pattern;
      if (path.length > LIMITS.path) throw new PastLimit(`a path of more than ${LIMITS.path} characters`);
      return add({
        kind: action.does,
        operands: [pathOperand(path, place, tables)],
        span: pattern === '.' ? path : subject,
      });
    }
  }
}

/** The values under any of the names. A dot steps into an object, or into each object of a list. */
function valuesOf(input: unknown, names: string[]): unknown[] {
  const step = (values: unknown[], key: string): unknown[] =>
    values.flat().map((value): unknown => (typeof value === 'object' && value ? Reflect.get(value, key) : undefined));
  return names
    .flatMap((name) => name.split('.').reduce(step, [input]))
    .filter((value) => value !== undefined && value !== null);
}
