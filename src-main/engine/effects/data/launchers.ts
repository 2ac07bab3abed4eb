// Looks behind a package manager, task runner, interpreter or hosting platform for the database tool that it starts.
// Each has its own flags, so the tool is found by its name among the arguments, or in the project's script of that name.
// Only the losses of data that are found there are kept. All else that a project's own scripts do is its own business.
import { posix } from 'node:path';
import { spellPath } from '../../stakes/paths.ts';
import { kindOfConfig } from '../../stakes/world/config-files.ts';
import { commandsOfTask } from '../../stakes/world/tasks.ts';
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
/** For all the scripts behind one command together. Scripts that call each other would otherwise multiply the work. */
const MAX_COMMANDS_BEHIND = 300;
const MAX_WORDS = 40;
/** The entry of `database_tools` that judges a script by its name, where its text is not known. */
const NAMED_SCRIPT = 'project-script';
const SHELL_SCRIPT = /\.(?:ba)?sh$/;
const SCRIPT_FILE = /^[\w./][\w./-]*\.(?:(?:ba)?sh|py|[cm]?[jt]s|rb|php|go)$/;
const TASK_NAME = /^(?!run$|run-script$|exec$)[\w./][\w./:-]*$/;
/** What follows these is the name of a package. */
const INSTALLS = /^(?:install|i|add|remove|uninstall|require|view|info|why|ls)$/;
const TAKES_COMMAND = /^(?:-l?c|--command|--run|run)$/i;
const TAKES_FOLDER = /^(?:-C|--prefix|--cwd|--dir|--directory)$/;

/** Walks `run` apart from the call, and adds to the call only the losses that it finds. */
function keepingLosses(outer: Scope, run: (scope: Scope) => void): void {
  const { found, files, session, world, spent } = outer.walk;
  const behindLauncher = outer.behindLauncher ?? { scripts: [], budget: { commands: MAX_COMMANDS_BEHIND } };
  if (behindLauncher.budget.commands-- <= 0) return;
  const effects = [...found.effects];
  const walk = {
    ...outer.walk,
    found: { effects, unreadable: [] },
    files: new CallFiles(session),
    world: world.copy(),
    functions: [],
    decoded: [],
    commands: undefined,
    spent: { ...spent },
  };
  for (const [path, text] of files) walk.files.set(path, text);
  try {
    run({ ...subshell(outer), walk, behindLauncher, launchers: (outer.launchers ?? 0) + 1 });
  } catch (error) {
    // A project's script that is too long to read is no reason to stop the call, which is judged as it is written.
    if (!(error instanceof PastLimit)) throw error;
  }
  behindLauncher.budget.commands -= walk.spent.commands - spent.commands;
  spent.commands = Math.min(walk.spent.commands, spent.commands + MAX_WORDS);
  const losses = effects.slice(found.effects.length).filter(isLoss);
  found.effects.push(...losses.map((loss) => ({ ...loss, fed_by: undefined, span: outer.span })));
}

/** A Makefile's own variables, as the shell would set them. Those that the command sets stay as they are. */
function variablesOfRecipes(text: string): string[] {
  return [...text.matchAll(/^(?:export )?(\w+) *[?:]?= *"?([^"\r\n]*)"?\r?$/gm)].map(
    ([, name, value]) => `${name}="\${${name}:-${value}}"`,
  );
}

/** What a task of the project runs, or a shell script that the session was shown. Undefined if that is not known. */
function scriptOf(name: string, via: string, scope: Scope): string | undefined {
  const { tables, world, session } = scope.walk;
  if (SHELL_SCRIPT.test(name)) return session?.lastTextOf(spellPath(name, scope.place));
  const runner = scope.machine ? undefined : tables.task_runners.findLast(({ names }) => names.includes(via));
  for (const file of runner?.files ?? []) {
    const text = knownTextOf(file, scope);
    // The file's whole text is more current than what the session remembers of its tasks.
    const commands = runner
      ? commandsOfTask(name, spellPath(file, scope.place), runner, text ? new World() : world, text)
      : [];
    if (commands.length === 0) continue;
    if (runner?.format !== 'recipes') return commands.join('\n');
    return [...variablesOfRecipes(text ?? ''), ...commands]
      .join('\n')
      .replace(/\$\((\w+)\)|\{\{ ?(\w+) ?\}\}/g, '${$1$2}')
      .replaceAll('$$', '$');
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

/** Runs a task or script by its text, or else judges it by its name. Returns whether its text is known. */
function runProjectScript(via: string, name: Argument, after: Argument[], scope: Scope): boolean {
  const script = scriptOf(name.text, via, scope);
  if (script !== undefined) {
    // A workspace's `build` often runs each package's `build`, which looks like the same script again.
    const { behindLauncher } = scope;
    if (behindLauncher?.scripts.includes(script)) return true;
    scope.behindLauncher = behindLauncher && { ...behindLauncher, scripts: [...behindLauncher.scripts, script] };
    // A package manager hands the remaining arguments to the script's last command.
    const isPassedOn = /^(?:p?npm|yarn|bun)$/.test(via);
    const passed = after
      .map(({ text }) => text)
      .filter((text) => isPassedOn && text !== '--' && /^[\w.:/=@-]+$/.test(text));
    scope.walk.runCode(literal([script, ...passed].join(' ')), scope, NOTHING);
    return true;
  }
  if (scope.walk.session?.lastTextOf(spellPath(name.text, scope.place))) return true;
  scope.walk.runCommand(
    [partOf(name, NAMED_SCRIPT), partOf(name, posix.basename(name.text)), ...after],
    scope,
    NOTHING,
  );
  return false;
}

/** `word` is the command's first word, which may itself be a script. */
export function followLauncher({ via, args: given, input, effects }: Command, word: Argument, outer: Scope): void {
  const { tables, found } = outer.walk;
  const program = via.replace(/[\d.]+$/, '');
  const isScript = SHELL_SCRIPT.test(via);
  const isLauncher = isScript || tables.launchers.has(program);
  if (!isLauncher || (outer.launchers ?? 0) >= MAX_NESTED_SCRIPTS || effects.some(isLoss)) return;
  const args = isScript ? [word, ...given] : given;
  if (INSTALLS.test(args[0]?.text ?? '')) return;
  const isInterpreter = tables.programs.get(program)?.language !== undefined;
  const runsTasks = tables.task_runners.some(({ names }) => names.includes(via));
  const follow = (own: Argument[], run: (scope: Scope) => unknown): void =>
    keepingLosses(outer, (scope) => {
      prepare(via, own, scope);
      run(scope);
    });

  const known = found.effects.length;
  const isDone = (): boolean => found.effects.length > known;
  // Whatever follows a script is an argument of that script.
  let hasScript = false;
  for (const [at, arg] of args.slice(0, MAX_WORDS).entries()) {
    const [before, after] = [args.slice(0, at), args.slice(at + 1)];
    const tool = toolNamedBy(arg, outer);
    if (tool) follow(before, (scope) => scope.walk.runCommand([partOf(arg, tool), ...after], scope, input));
    else if (!isInterpreter && /\s/.test(arg.text) && TAKES_COMMAND.test(before.at(-1)?.text ?? '')) {
      follow(before, (scope) => scope.walk.runCode(arg, scope, input));
    }
    const mayBeScript = (runsTasks ? TASK_NAME : SCRIPT_FILE).test(arg.text);
    if (!isDone() && !hasScript && mayBeScript) {
      follow(args, (scope) => (hasScript = runProjectScript(via, arg, after, scope) || !runsTasks));
    }
    if (isDone()) return;
  }
}
