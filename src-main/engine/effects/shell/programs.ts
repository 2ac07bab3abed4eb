import { posix } from 'node:path';
import type { Operand, Trait } from '../../../../src-shared/effects.ts';
import { isRemoteAddress } from '../../stakes/addresses.ts';
import { looksLikePath } from '../../stakes/paths.ts';
import { lossesOfCopying } from '../losses.ts';
import { type Assigned, type ParsedArguments, parseArguments, valuesOf } from './arguments.ts';
import { commandOperand, newShell, runOtherCode, runScriptFile, runShellCode } from './code.ts';
import { alterFile, changeFolder, fileOperand, isStandardInput, readFile, writeFile } from './files.ts';
import { send } from './network.ts';
import type { Program, Role } from './program-table.ts';
import { record, type Scope, subshell } from './scope.ts';
import { runSedScript } from './sed.ts';
import { type Argument, joinTexts, NOTHING, OUTPUT, partOf, sourcesOf, type Text, unknownOutput } from './text.ts';
import { runWrapped } from './wrappers.ts';

export interface Invocation {
  via: string;
  args: Argument[];
  input: Text;
  /** The output of the program, when its running is already on record. */
  ran?: Text;
}

const READ_TRAITS: Partial<Record<Role, Trait[]>> = {
  read: [],
  named_file: [],
  source: [],
  move: ['moved'],
  list: ['listing'],
  use: ['uses'],
  assumed: ['assumed'],
};

/** A path whose last part has no extension. */
const LIKELY_FOLDER = /(?:^|\/)\.{0,2}[^./]*$/;

/** Records what a program does according to its entry in the tables, and returns what it prints. */
export function runByTable(program: Program, call: Invocation, outer: Scope): Text {
  const parsed = parseArguments(program, call.args);
  const { usage, assigned, rest } = parsed;
  const scope = scopeFor(parsed, outer);
  const { via, input } = call;
  const files = readFiles(parsed, call, scope);

  if (runsItsInput(program, parsed, call)) record(scope, 'execute', via, [commandOperand(via)], [], input);

  if (program.subcommands && valuesOf(assigned, 'code').length === 0) {
    const [word, ...args] = rest;
    const subcommand = word && (program.subcommands.get(word.text.toLowerCase()) ?? program.subcommands.get('*'));
    if (subcommand) return runByTable(subcommand, { via: `${via} ${word.text.slice(0, 40)}`, args, input }, scope);
    record(scope, 'execute', via, [commandOperand(via)], []);
    return unknownOutput([]);
  }
  if (usage.operands?.at(-1) === 'command') {
    if (usage.installs) installToRun(parsed, via, scope);
    const before = scope.walk.found.effects.length;
    const printed = runWrapped(program, parsed, via, scope, input);
    // If the wrapped command had no effect, the wrapper may still have one: `env` alone prints, and `sudo` elevates.
    const isOnlyWrapper = scope.walk.found.effects.length === before && (rest.length === 0 || scope.elevated);
    writeFiles(parsed, via, printed, scope);
    return (isOnlyWrapper ? act(parsed, via, scope) : undefined) ?? printed;
  }

  const ran = program.language ? interpret(program, parsed, call, scope) : (call.ran ?? act(parsed, via, scope));
  const reply = send(program, parsed, { via, input, files }, scope);
  const taken = files.length > 0 ? joinTexts(files) : input;
  runFilterProgram(parsed, call, taken, scope);
  let output = reply ?? unknownOutput(sourcesOf([taken, ran ?? NOTHING, ...call.args]));
  if (usage.prints === 'input' && !reply) output = taken;
  if (usage.prints === 'some_input') output = { ...taken, exact: false };
  if (usage.prints === 'operands') output = { ...output, text: joinTexts(valuesOf(assigned, 'list'), '\n').text };

  writeFiles(parsed, via, output, scope);
  if (usage.saves_download && reply) saveDownloads(assigned, via, reply, scope);
  return program.language === 'shell' && ran ? ran : output;
}

/** Some programs take their input for code when an argument says so, as in `make -f -` and `python -m code`. */
function runsItsInput(
  { subcommands }: Program,
  { usage, rest }: ParsedArguments,
  { args, input }: Invocation,
): boolean {
  const signs = input.from.length > 0 ? (usage.runs_input_with ?? []) : [];
  const own = subcommands ? args : args.slice(0, args.length - rest.length);
  return signs.some((sign) => (sign === 'nothing' ? rest.length === 0 : own.some(({ text }) => text === sign)));
}

/** sed and awk mostly edit the text that they take, but their programs can also run commands. */
function runFilterProgram({ assigned }: ParsedArguments, { via, input }: Invocation, taken: Text, scope: Scope): void {
  const awk = scope.walk.tables.scriptLanguages.get(via);
  const programs = [...valuesOf(assigned, 'sed_script'), ...valuesOf(assigned, 'awk_program')];
  const fromFiles = valuesOf(assigned, 'program_file').map((file) => readFile(file, via, [], scope, input));
  if (programs.length + fromFiles.length === 0) return;
  const code = joinTexts([...programs, ...fromFiles], '\n');
  // A program that was downloaded or put together from another program's output is code that is run.
  const made = sourcesOf([...fromFiles, ...programs.filter(({ text }) => text.trim() === OUTPUT)]);
  if (made.length > 0) record(scope, 'execute', via, [commandOperand(via)], [], unknownOutput(made));
  if (awk) scope.walk.runInLanguage(awk, code, via, subshell(scope), taken);
  else runSedScript(code, via, scope, taken);
}

/** The same scope unless the program moves or elevates, so that `command cd` still changes the shell. */
function scopeFor({ usage, assigned }: ParsedArguments, outer: Scope): Scope {
  const folders = valuesOf(assigned, 'cwd');
  const elevated = usage.traits?.includes('elevated') ?? false;
  if (folders.length === 0 && !elevated) return outer;
  const scope = { ...subshell(outer), elevated: elevated || outer.elevated };
  for (const folder of folders) changeFolder(scope, folder.text);
  return scope;
}

function fileTraits({ usage }: ParsedArguments): Trait[] {
  return (usage.traits ?? []).filter((trait) => trait !== 'fetch' && trait !== 'storage');
}

/** Returns the content of each file that is read, leaving out those that are only used. */
function readFiles(parsed: ParsedArguments, { via, input }: Invocation, scope: Scope): Text[] {
  const contents: Text[] = [];
  const [base] = valuesOf(parsed.assigned, 'base');
  for (const { role, value, flag } of parsed.assigned) {
    const traits = role === 'url' && /^file:/i.test(value.text) ? [] : READ_TRAITS[role];
    if (!traits || (role === 'source' && isRemoteAddress(value.text))) continue;
    let file = role === 'assumed' && value.text.startsWith('@') ? partOf(value, value.text.slice(1)) : value;
    if (role === 'assumed' && !looksLikePath(file.text)) continue;
    if (base && !flag && !/^[/~]/.test(file.text)) file = { ...file, text: `${base.text}/${file.text}` };
    const content = readFile(file, via, flag ? traits : [...traits, ...fileTraits(parsed)], scope, input);
    if (role !== 'use') contents.push(content);
  }
  return contents;
}

function writeFiles(parsed: ParsedArguments, via: string, content: Text, scope: Scope): void {
  const traits = fileTraits(parsed);
  for (const { role, value } of parsed.assigned) {
    if (role === 'delete' || role === 'change') alterFile(role, value, via, traits, scope);
    else if (role === 'move') alterFile('delete', value, via, ['moved'], scope);
    else if (role === 'write') writeFile(value, via, traits, scope, content);
    else if (role === 'append') writeFile(value, via, ['append'], scope, content);
    else if (role === 'target' && !isRemoteAddress(value.text)) {
      const moved = valuesOf(parsed.assigned, 'move');
      const sources = [...valuesOf(parsed.assigned, 'source'), ...moved];
      writeFile(value, via, traits, scope, content, lossesOfCopying(sources, value, moved.length > 0, scope));
      // The target may be a folder, in which case the copies keep their names.
      for (const source of sources) {
        const copy = partOf(value, `${value.text}/${posix.basename(source.text)}`);
        const operand = fileOperand(copy, scope);
        if (LIKELY_FOLDER.test(value.text) && raisesStakes(operand, fileOperand(value, scope))) {
          writeFile(copy, via, traits, scope, content, []);
        } else scope.walk.files.set(operand.value, content);
      }
    }
  }
}

/** `cp .bashrc ~` is a write to `~/.bashrc`, which the folder's own classes would not show. */
function raisesStakes(copy: Operand, folder: Operand): boolean {
  if (copy.zone === 'ephemeral' || copy.zone === 'sensitive_local') return false;
  return (copy.classes ?? []).some((name) => !folder.classes?.includes(name));
}

/** `wget URL` and `curl -O URL` name the file after the address. */
function saveDownloads(assigned: Assigned[], via: string, reply: Text, scope: Scope): void {
  if (valuesOf(assigned, 'write').length > 0) return;
  const folder = valuesOf(assigned, 'base')[0]?.text ?? '.';
  for (const url of valuesOf(assigned, 'url')) {
    const name = posix.basename(URL.parse(url.text)?.pathname ?? url.text) || 'index.html';
    writeFile(partOf(url, `${folder}/${name}`), via, [], scope, reply);
  }
}

function packageOperand({ text, written }: Argument): Operand {
  return { role: 'package', value: text, written };
}

/** `uvx NAME` fetches the package that a flag names, or else the one named like the command. */
function installToRun({ assigned, rest }: ParsedArguments, via: string, scope: Scope): void {
  const named = valuesOf(assigned, 'package');
  record(scope, 'install', via, (named.length > 0 ? named : rest.slice(0, 1)).map(packageOperand), []);
}

/** The effect that a program has by running at all. */
function act(parsed: ParsedArguments, via: string, scope: Scope): Text | undefined {
  const kind = parsed.usage.effect;
  if (kind === undefined || kind === 'send') return undefined;
  const operands: Operand[] =
    kind === 'install' ? valuesOf(parsed.assigned, 'package').map(packageOperand) : [commandOperand(via)];
  return unknownOutput([record(scope, kind, via, operands, fileTraits(parsed))]);
}

/** For a program that is given no code. A shell waits unless it only prints; other interpreters have many such options. */
const waitsForTyping = ({ language }: Program, args: Argument[]): boolean =>
  args.every(({ text }) =>
    language === 'shell' ? !/^--(?:version|help)$/.test(text) : /^(?:-[iqu]*|--interactive)$/.test(text),
  );

/** A shell or interpreter runs inline code, a file, or failing both its input. */
function interpret(program: Program, parsed: ParsedArguments, { via, args, input }: Invocation, scope: Scope): Text {
  const { usage, assigned, rest } = parsed;
  const runCode = (code: Text, parameters: Text[], given: Text, name?: Text): Text =>
    program.language === 'shell'
      ? runShellCode(code, via, newShell(scope, parameters, name), given)
      : runOtherCode(code, via, scope, given);
  const [script, ...parameters] = rest;
  const inline = valuesOf(assigned, 'code');
  const handed = (inline.length > 0 ? rest : parameters)
    .filter(({ text }) => looksLikePath(text))
    .map((file) => readFile(file, via, ['assumed'], scope, input));
  const given = { ...input, from: sourcesOf([input, ...handed]) };

  // After `sh -c CODE`, the first word is `$0`.
  const [name, ...words] = valuesOf(assigned, 'text');
  if (inline.length > 0) return runCode(joinTexts(inline, '\n'), words, given, name);
  if (usage.effect) return act(parsed, via, scope) ?? NOTHING;
  if (script && !isStandardInput(script)) {
    const piped = script.text.startsWith('/dev/fd/') ? scope.walk.files.get(script.text) : undefined;
    return piped
      ? runCode(piped, parameters, given)
      : runScriptFile(script, parameters, via, program.language, scope, given);
  }
  if (input.text !== '' || input.from.length > 0)
    return runCode(input, parameters, { ...NOTHING, from: sourcesOf(handed) });
  if (!waitsForTyping(program, args)) return runOtherCode(NOTHING, via, scope, given);
  return unknownOutput([record(scope, 'execute', via, [commandOperand(via)], ['interactive'])]);
}
