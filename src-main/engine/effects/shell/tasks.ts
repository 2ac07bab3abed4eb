// Looks inside `npm run NAME` or `make NAME` for a release, if the session has seen what the task runs.
import type { CallEffects } from '../../../../src-shared/effects.ts';
import { spellPath } from '../../stakes/paths.ts';
import { commandsOfTask } from '../../stakes/world/tasks.ts';
import type { World } from '../../stakes/world/world.ts';
import { PastLimit } from '../limits.ts';
import { lineOf } from './behaviours.ts';
import { CallFiles } from './code.ts';
import { type Scope, subshell } from './scope.ts';
import { literal, NOTHING, type Text } from './text.ts';

/** Tasks call each other, so each is read once in a call. Every call has a world of its own. */
const followed = new WeakMap<World, Set<string>>();

/** Reads commands aside, so that neither their everyday effects nor their faults count as the call's. */
function effectsOfCommands(commands: string[], scope: Scope): CallEffects['effects'] {
  const found: CallEffects = { effects: [], unreadable: [] };
  const { session, spent } = scope.walk;
  const walk = {
    ...scope.walk,
    found,
    files: new CallFiles(session),
    functions: [],
    decoded: [],
    commands: undefined,
    spent: { ...spent },
  };
  try {
    for (const command of commands)
      walk.runCode(literal(command), { ...subshell(scope), walk, launchers: Infinity }, NOTHING);
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
  }
  return found.effects;
}

/** `first` is the index of the command's first effect. */
export function followTask(program: string, args: Text[], first: number, scope: Scope): void {
  const { found, tables, world, session } = scope.walk;
  const runner = tables.task_runners.findLast(({ names }) => names.includes(program));
  // Behind a launcher only losses of data count, and here only releases, so neither search starts the other.
  if (!runner || scope.machine || scope.behindLauncher) return;
  const line = lineOf(args);
  const [name] = runner.task.captures(line);
  if (!name || / (?:-n|--dry-run|--help) /.test(line)) return;
  const commands = runner.files
    .map((file) => spellPath(file, scope.place))
    .flatMap((file) => commandsOfTask(name, file, runner, world, session?.textOf(file)));
  if (commands.length === 0) return;

  for (const { operands, environment } of found.effects.slice(first)) {
    const [command] = operands;
    if (command?.classes?.includes('named_as_release') && environment?.kind !== 'production') delete command.classes;
  }
  const [key, earlier] = [`${scope.place.cwd} ${name}`, followed.get(world) ?? new Set<string>()];
  if (earlier.has(key)) return;
  followed.set(world, earlier.add(key));
  // What follows `--` goes to the task's last command, and may choose another target.
  const passedOn = / -- (.*)/.exec(line)?.[1] ?? '';
  const whole = commands.map((command) => `${command} ${passedOn}`);
  for (const { fed_by: _, ...effect } of effectsOfCommands(whole, scope)) {
    const isCounted = effect.operands[0]?.classes?.some((each) => tables.counted_in_tasks.includes(each));
    if (isCounted) found.effects.push({ ...effect, span: scope.span });
  }
}
