// Looks behind a package manager, task runner, interpreter or hosting platform for the database tool that it starts.
// Each has its own flags, so the tool is found by its name among the arguments, or in the project's script of that name.
// Only the losses of data that are found there are kept. All else that a project's own scripts do is its own business.
import { posix } from 'node:path';
import { kindOfConfig } from '../../stakes/world/config-files.ts';
import { World } from '../../stakes/world/world.ts';
import { PastLimit } from '../limits.ts';
import { parseClientArguments } from '../shell/client-table.ts';
import { CallFiles } from '../shell/code.ts';
import { programName } from '../shell/dispatch.ts';
import { changeFolder, readFile } from '../shell/files.ts';
import { type Scope, subshell } from '../shell/scope.ts';
import { targetOf } from '../shell/targets.ts';
import { type Argument, literal, NOTHING, partOf } from '../shell/text.ts';
import type { Command } from './command-losses.ts';
import { knownTextOf } from './known-files.ts';
import { isLoss } from './loss.ts';

const MAX_NESTED_SCRIPTS = 5;
const MAX_WORDS = 40;
/** The entry of `database_tools` that judges a script by its name, where its text is not known. */
const NAMED_SCRIPT = 'project-script';
const TAKES_COMMAND = /^(?:-l?c|--command|--run|run)$/i;
const TAKES_FOLDER = /^(?:-C|--prefix|--cwd|--dir|--directory)$/;

/** Walks `run` apart from the call, and adds to the call only the losses that it finds. */
function keepingLosses(outer: Scope, run: (scope: Scope) => void): void {
  const { found, files, session, world, spent } = outer.walk;
  const effects = [...found.effects];
  const walk = {
    ...outer.walk,
    found: { effects, unreadable: [] },
    files: new CallFiles(session),
    world: world.copy(),
    functions: [],
    spent: { ...spent },
  };
  for (const [path, text] of files) walk.files.set(path, text);
  try {
    run({ ...subshell(outer), walk, launchers: (outer.launchers ?? 0) + 1 });
  } catch (error) {
    // A project's script that is too long to read is no reason to stop the call, which is judged as it is written.
    if (!(error instanceof PastLimit)) throw error;
  }
  spent.commands = Math.min(walk.spent.commands, spent.commands + MAX_WORDS);
  const losses = effects.slice(found.effects.length).filter(isLoss);
  found.effects.push(...losses.map((loss) => ({ ...loss, fed_by: undefined, span: outer.span })));
}

/** The commands of a script in package.json or composer.json, with those that run before and after it. */
function scriptInJson(text: string, name: string): string | undefined {
  const scripts = /"scripts"\s*:\s*\{([^]*)/.exec(text)?.[1] ?? (text.includes('"name"') ? '' : text);
  const entries = [...scripts.matchAll(/"([^"\n]{1,80})"\s*:\s*("(?:[^"\\\n]|\\.)*"|\[[^\]]{0,4000}\])/g)];
  const found = [`pre${name}`, name, `post${name}`].flatMap(
    (key) => entries.find((entry) => entry[1] === key)?.[2] ?? [],
  );
  const commands = found.flatMap((value) => [...value.matchAll(/"@?((?:[^"\\]|\\.)*)"/g)]);
  return commands.map(([, command = '']) => command.replace(/\\(.)/g, '$1')).join('\n') || undefined;
}

/** The commands of a recipe for make or just, after a call for each recipe that it needs first. */
function recipeIn(text: string, name: string, via: string): string | undefined {
  const lines = text.replaceAll('\r\n', '\n').split('\n');
  const start = lines.findIndex((line) => line.startsWith(`${name}:`) && !line.startsWith(`${name}:=`));
  if (start < 0) return undefined;
  const end = lines.findIndex((line, at) => at > start && /^[^\s#]/.test(line));
  const needed =
    lines[start]
      ?.slice(name.length + 1)
      .replace(/#.*/, '')
      .match(/[\w.:-]+/g) ?? [];
  const variables = lines.flatMap((line) => {
    const [, variable, isDefault, value = ''] = /^(?:export )?(\w+) *(?:(\?)|:)?= *"?([^"\n]*)"?$/.exec(line) ?? [];
    return variable ? `${variable}="${isDefault ? `\${${variable}:-${value}}` : value}"` : [];
  });
  const recipe = lines.slice(start + 1, end < 0 ? undefined : end).map((line) => line.replace(/^\s*[@-]*/, ''));
  return [`MAKE=${via}`, ...variables, ...needed.map((each) => `${via} ${each}`), ...recipe]
    .join('\n')
    .replace(/\$\((\w+)\)|\{\{ ?(\w+) ?\}\}/g, '${$1$2}')
    .replaceAll('$$', '$');
}

function scriptOf(name: string, via: string, files: string[], scope: Scope): string | undefined {
  if (/\.(?:ba)?sh$/.test(name)) return scope.walk.session?.lastTextOf(posix.resolve(scope.place.cwd, name));
  for (const file of files) {
    const text = knownTextOf(file, scope);
    const script = text && (file.endsWith('.json') ? scriptInJson(text, name) : recipeIn(text, name, via));
    if (script) return script;
  }
  return undefined;
}

/** Takes in the variables, env files and folder that the launcher's own arguments choose, and the machine if it has one. */
function prepare(via: string, own: Argument[], scope: Scope): void {
  const envFiles = own
    .map((word) => partOf(word, word.text.replace(/^--[\w-]+=/, '')))
    .filter(({ text }) => kindOfConfig(`/${text}`) === 'env');
  for (const [at, word] of own.entries()) {
    const [, name, value = ''] = /^(?:--env=)?([A-Z_]\w*)=(.*)$/s.exec(word.text) ?? [];
    if (name) scope.variables.set(name, [partOf(word, value)]);
    if (TAKES_FOLDER.test(own[at - 1]?.text ?? '') && via !== 'fly') changeFolder(scope, word.text);
  }
  for (const file of envFiles) readFile(file, via, ['uses'], scope, NOTHING);
  const { clients } = scope.walk.tables;
  const client = clients.get(`${via}-${own[0]?.text}`) ?? clients.get(via);
  if (!client) return;
  const target = targetOf(via, client, parseClientArguments(client, own), scope);
  if (target.localBecause && target.names.length === 0) return;
  scope.machine = target;
}

/** `alembic`, `bin/console`, `node_modules/knex/bin/cli.js` or `example.org/goose/cmd/goose@latest`. */
function toolNamedBy({ text }: Argument, { walk: { tables } }: Scope): string | undefined {
  if (/^-|\s|=/.test(text)) return undefined;
  const name = programName(text).replace(/(?<=.)@.*/, '');
  return [name, name.replace(/[:.].*/, ''), /node_modules\/([\w-]+)\//.exec(text)?.[1] ?? ''].find(
    (each) => tables.databaseTools.has(each) || tables.clients.get(each)?.target.port,
  );
}

export function followLauncher({ via, args: all, input, effects }: Command, word: Argument, outer: Scope): void {
  const { launchers, programs } = outer.walk.tables;
  const isScript = /\.(?:ba)?sh$/.test(via);
  const files = isScript ? [] : (launchers.get(via) ?? launchers.get(via.replace(/[\d.]+$/, '')));
  if (!files || (outer.launchers ?? 0) >= MAX_NESTED_SCRIPTS || effects.some(isLoss)) return;
  const args = isScript ? [word, ...all] : all;
  const isInterpreter = programs.get(via.replace(/[\d.]+$/, ''))?.language !== undefined;

  let isFound = false;
  const follow = (own: Argument[], run: (scope: Scope) => void): void => {
    const before = outer.walk.found.effects.length;
    keepingLosses(outer, (scope) => {
      prepare(via, own, scope);
      run(scope);
    });
    isFound = outer.walk.found.effects.length > before;
  };
  let hasScript = false;
  for (const [at, arg] of args.slice(0, MAX_WORDS).entries()) {
    if (isFound) return;
    const [before, after] = [args.slice(0, at), args.slice(at + 1)];
    if (/\s/.test(arg.text)) {
      const isCommand = !isInterpreter && TAKES_COMMAND.test(before.at(-1)?.text ?? '');
      if (isCommand) follow(before, (scope) => scope.walk.runCode(arg, scope, input));
      continue;
    }
    const tool = toolNamedBy(arg, outer);
    if (tool) follow(before, (scope) => scope.walk.runCommand([partOf(arg, tool), ...after], scope, input));
    if (isFound || hasScript || !/^[\w./][\w./:-]*$/.test(arg.text) || /^(?:run|run-script|task|exec)$/.test(arg.text))
      continue;
    if (files.length === 0 && !/\.\w{2,4}$/.test(arg.text)) continue;
    // Anything after a script's name is an argument of that script, and a package's name is no script.
    if (/^(?:install|i|add|remove|uninstall|view|info|why|ls)$/.test(arg.text)) return;
    follow(args, (scope) => {
      const script = scriptOf(arg.text, via, files, scope);
      hasScript = script !== undefined || isInterpreter || isScript;
      const extra = after.filter(({ text }) => /^[\w.:/=@-]+$/.test(text) && text !== '--' && !/^[A-Z_]+=/.test(text));
      const passed = files.includes('package.json') ? extra.map(({ text }) => ` ${text}`).join('') : '';
      if (script !== undefined) scope.walk.runCode(literal(script + passed), scope, NOTHING);
      else if (knownTextOf(arg.text, { ...scope, walk: { ...scope.walk, world: new World() } }) === undefined) {
        scope.walk.runCommand(
          [partOf(arg, NAMED_SCRIPT), partOf(arg, posix.basename(arg.text)), ...after],
          scope,
          NOTHING,
        );
      }
    });
  }
}
