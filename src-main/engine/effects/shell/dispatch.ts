import { SETTING } from '../../stakes/world/world.ts';
import { pathOperand } from '../../stakes/zones.ts';
import { launchCmd, launchPowerShell } from '../powershell/launchers.ts';
import { applyPatch } from '../scripts/patch.ts';
import { recordBehaviours } from './behaviours.ts';
import { BUILTINS } from './builtins.ts';
import { runScriptFile } from './code.ts';
import { runFind } from './find.ts';
import { PRINTERS } from './printers.ts';
import { runByTable } from './programs.ts';
import { markUnreadable, record, type Scope, subshell } from './scope.ts';
import { type Argument, NOTHING, type Text } from './text.ts';

const MAX_NAME = 255;
const SYSTEM_FOLDER =
  /^(?:(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin|[a-z]:[\\/]windows[\\/]system32)[\\/][^\\/]+$/i;

/** A command word without its folder, case and `.exe`. */
export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1);
  return name
    .slice(0, MAX_NAME)
    .toLowerCase()
    .replace(/\.exe$/, '');
}

/** Records what a command does, and returns what it prints. */
export function runProgram(words: Argument[], scope: Scope, input: Text): Text {
  noteCommand(words, scope, input);
  const printed = runLauncher(words, scope, input);
  if (printed) return printed;
  const output = dispatch(words, scope, input);
  // A package runner's command may carry a version.
  const name = programName(words[0]?.text ?? '').replace(/@.*/, '');
  const own = words.slice(0, 2).findIndex((word, at) => isEmbersScript(word, at === 0 ? '' : name, scope));
  const behaviours =
    own >= 0
      ? recordBehaviours('ember-agent', words.slice(own + 1), scope, input)
      : recordBehaviours(name, words.slice(1), scope, input);
  return behaviours.length > 0 ? { ...output, from: [...output.from, ...behaviours] } : output;
}

function noteCommand([word, ...args]: Argument[], { walk, machine, place, span }: Scope, input: Text): void {
  if (!word || machine || !walk.commands) return;
  const name = programName(word.text).replace(/@.*/, '');
  const branch = name === 'git' ? walk.world.setting(SETTING.branch(walk.world.checkoutOf(place))) : undefined;
  walk.commands.push({ name, args, input, place, span, branch, at: walk.found.effects.length });
}

/** Runs a program whose arguments are a language of their own. Returns undefined for any other program. */
function runLauncher([word, ...args]: Argument[], scope: Scope, input: Text): Text | undefined {
  const name = programName(word?.text ?? '');
  if (name === 'apply_patch' || name === 'applypatch') return applyPatch(args[0] ?? input, name, scope);
  if (name === 'cmd') return launchCmd(args, scope, input);
  return name === 'powershell' || name === 'pwsh' ? launchPowerShell(args, name, scope, input) : undefined;
}

/** Whether the word is a script in Ember's install folder, started by itself or by `runner`. */
function isEmbersScript({ text }: Argument, runner: string, scope: Scope): boolean {
  if (!/\.c?js$/.test(text) || !['', 'node', 'bun', 'electron'].includes(runner)) return false;
  return pathOperand(text, scope.place, scope.walk.tables).classes?.includes('monitor_program') ?? false;
}

/** The shell's built-in commands and `find` have code of their own. Every other program is read by its table entry. */
function dispatch([word, ...args]: Argument[], scope: Scope, input: Text): Text {
  if (!word) return NOTHING;
  const name = programName(word.text);
  const { programs } = scope.walk.tables;
  const hasFolder = /[\\/]/.test(word.text);
  const computed = word.exact ? /[*?]|\[.+\]/.test(name) : !hasFolder || /[$*?]/.test(name);
  const isScript = hasFolder && !SYSTEM_FOLDER.test(word.text);

  let ran: Text | undefined;
  if (computed) {
    markUnreadable(scope, 'computed', 'a command is computed at run time');
    const operand = { role: 'command', value: word.text, written: word.written } as const;
    ran = { ...word, from: [record(scope, 'execute', 'shell', [operand], ['unresolved'], { ...word, text: '' })] };
  } else if (isScript) ran = runScriptFile(word, args, name, undefined, scope, input);

  const irregular = name === 'find' ? runFind : BUILTINS.get(name);
  // `/bin/cd` and `CD` are programs of their own, and cannot change the shell.
  if (irregular) return irregular(args, word.text === name ? scope : subshell(scope), input);
  const known = programs.get(name) ?? programs.get(name.replace(/[\d.]+$/, ''));
  const program = known ?? programs.get('*');
  const output = program
    ? runByTable(program, { via: name, args, input, ran: known ? undefined : ran }, scope)
    : NOTHING;
  return PRINTERS.get(name)?.(args, scope, input, output) ?? output;
}
