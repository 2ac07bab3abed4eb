// The tasks that a project defines in package.json or a Makefile, as far as the session has seen the file.
import { posix } from 'node:path';
import * as z from 'zod';
import type { ToolResult } from '../../../../src-shared/events.ts';
import type { Facts, WorldFacts } from '../../facts.ts';
import { anyPatternSchema } from '../../text/pattern.ts';
import type { World } from './world.ts';

const MAX_TEXT = 1024 * 1024;
const MAX_STORED = 16 * 1024;
/** Put before each line by a tool that reads a file. */
const LINE_NUMBER = /^ *\d+(?:\t|→)/gm;
const JSON_PAIR = /\s*"([^"\\\n]+)"\s*:\s*"((?:[^"\\\n]|\\.)*)"\s*,?/gy;
const RECIPE = /^@?([\w./-]+)(?: [^:=\n]*)?:(?!=)(.*)((?:\n[ \t].*)*)/gm;

const words = z.string().transform((text): string[] => text.match(/\S+/g) ?? []);

/** The keys of `rules/releases.yaml`, which explains them. */
export const taskTablesShape = {
  task_runners: z.array(
    z.strictObject({ names: words, files: words, format: z.enum(['package_json', 'recipes']), task: anyPatternSchema }),
  ),
  counted_in_tasks: z.array(z.string()),
};

export type TaskTables = z.output<z.ZodObject<typeof taskTablesShape>>;
export type TaskRunner = TaskTables['task_runners'][number];

type Task = [name: string, command: string];

/** A result often shows only a part of the file, which no JSON parser would take. */
function packageScriptsIn(text: string): Task[] {
  const [, scripts = ''] = text.split(/"scripts"\s*:\s*\{/, 2);
  return [...scripts.matchAll(JSON_PAIR)].flatMap(([, name = '', escaped = '']): Task[] => {
    const command = escaped.replace(/\\(["\\/])/g, '$1');
    const hooked = /^(?:pre|post)(.+)/.exec(name)?.[1];
    return [name, ...(hooked ? [hooked] : [])].map((each) => [each, command]);
  });
}

function recipesIn(text: string, program: string): Task[] {
  return [...text.replaceAll('\\\n', ' ').matchAll(RECIPE)].flatMap(([, name = '', needs = '', body = '']) => {
    const needed = needs.replace(/#.*/, '').match(/[\w./-]+/g) ?? [];
    const lines = body.split('\n').map((line) => line.replace(/^\s*[@+-]*/, '').replaceAll('$(MAKE)', program));
    return [...needed.map((each) => `${program} ${each}`), ...lines.filter(Boolean)].map((line): Task => [name, line]);
  });
}

/** A line for each command: the task's name, a tab, and the command. */
function listOfTasks(shown: string, { format, names: [program = ''] }: TaskRunner): string {
  const text = shown.slice(0, MAX_TEXT).replaceAll('\r\n', '\n').replace(LINE_NUMBER, '');
  const tasks = format === 'package_json' ? packageScriptsIn(text) : recipesIn(text, program);
  return tasks.map((task) => task.join('\t')).join('\n');
}

/** `call` holds the facts of the call that is answered. */
export function tasksShownBy({ text }: ToolResult, { effects = [] }: Facts, { task_runners }: TaskTables): WorldFacts {
  const shown = effects.flatMap(({ kind, traits, operands: [path] }) => {
    const isShown = kind === 'read' && path?.classes?.includes('in_workspace') && !traits.includes('listing');
    const runner = isShown && task_runners.find(({ files }) => files.includes(posix.basename(path?.value ?? '')));
    return runner && path ? [{ file: path.value, runner }] : [];
  });
  // Where several files of one kind were shown at once, it is not known which of them defines a task.
  const sure = shown.filter((each) => !shown.some((other) => other !== each && other.runner === each.runner));
  const settings = sure.map(({ file, runner }): [string, string] => [
    `tasks ${file}`,
    listOfTasks(text, runner).slice(0, MAX_STORED),
  ]);
  return { settings: settings.filter(([, list]) => list !== '') };
}

/** The commands of a task. `written` is what the session itself has put in the file. */
export function commandsOfTask(name: string, file: string, runner: TaskRunner, world: World, written = ''): string[] {
  const lines = `${world.setting(`tasks ${file}`) ?? ''}\n${listOfTasks(written, runner)}`.split('\n');
  return lines.filter((line) => line.startsWith(`${name}\t`)).map((line) => line.slice(name.length + 1));
}
