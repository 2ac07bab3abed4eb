import { rememberDecoded } from '../scripts/decoded.ts';
import { runInLanguage } from '../scripts/run-script.ts';
import { runOtherCode, runScriptFile } from '../shell/code.ts';
import { leniently, type Scope, subshell } from '../shell/scope.ts';
import { type Argument, joinTexts, literal, NOTHING, type Text } from '../shell/text.ts';

/** Such as ` /s /q` and `/f/s/q`. Git Bash needs each slash doubled. */
const CMD_SWITCHES = /(?:(?<=^[a-z]+)| )(?:\/\/?[a-z](?::-?[a-z]+)?)+(?=[\s"]|$)/gi;
const DELETION = /^(del|erase|rd|rmdir) ([^<>]*?)(?: \d?>.*)?$/is;
const TAKES_VALUE = [
  'executionpolicy',
  'ep',
  'windowstyle',
  'version',
  'inputformat',
  'outputformat',
  'workingdirectory',
];

/** An agent's own PowerShell, which keeps its folder from call to call. */
export function runPowerShell(command: string, via: string, scope: Scope): void {
  const { cwd } = scope.place;
  const language = scope.walk.tables.scriptLanguages.get('powershell');
  if (language) runInLanguage(language, literal(command), via, scope, NOTHING);
  if (scope.place.cwd !== cwd && !scope.place.cwd.includes('$')) scope.walk.found.cwd = scope.place.cwd;
}

/** `powershell` and `pwsh`, whose flags may be cut short and whose command is all that follows. */
export function launchPowerShell(args: Argument[], via: string, scope: Scope, input: Text): Text {
  const run = (code: Text): Text =>
    code.text === '-' ? runOtherCode(input, via, scope, NOTHING) : runOtherCode(code, via, scope, input);
  const runFile = (file: Argument): Text => runScriptFile(file, [], via, 'other', scope, input);
  for (let at = 0; at < args.length; at++) {
    const [word, next] = [args[at], args[at + 1]];
    if (!word) break;
    const flag = /^(?:--?|\/)([a-z]+)$/i.exec(word.text)?.[1]?.toLowerCase();
    if (!flag) return /\.ps1$/i.test(word.text) ? runFile(word) : run(joinTexts(args.slice(at), ' '));
    if ('command'.startsWith(flag)) return run(joinTexts(args.slice(at + 1), ' '));
    if (next && 'file'.startsWith(flag)) return runFile(next);
    if (next && (flag === 'ec' || 'encodedcommand'.startsWith(flag))) {
      const text = next.exact ? Buffer.from(next.text, 'base64').toString('utf16le') : next.text;
      return run(rememberDecoded({ ...next, text }, scope));
    }
    if (TAKES_VALUE.some((name) => name.startsWith(flag))) at++;
  }
  return runOtherCode(input, via, scope, NOTHING);
}

/**
 * `cmd` deletes each of its operands, and a backslash escapes nothing in it. So a path with a space and no quotes is two
 * targets, and the backslash of a `\"` that was meant as a quote can be left alone, as the root of the drive.
 */
function withEachTarget(command: string, { place }: Scope): string {
  const [, program, rest = ''] = DELETION.exec(command) ?? [];
  if (!program) return command;
  const targets = (rest.match(/"[^"]*"?|[^\s"]+/g) ?? []).filter((word) => word !== '-Recurse');
  const root = `${/^[a-z]:/i.exec(place.cwd)?.[0] ?? ''}/`;
  const paths = targets.map((word) => word.replaceAll('"', '').replace(/^\\(?!\\)/, root)).filter(Boolean);
  const flag = rest.includes('-Recurse') ? ' -Recurse' : '';
  return paths.map((path) => `${program}${flag} "${path}" `).join('; ');
}

/** The commands of `cmd` are aliases in PowerShell, so its line is respelt and read as that. */
export function launchCmd(args: Argument[], scope: Scope, input: Text): Text | undefined {
  const start = args.findIndex(({ text }) => /^\/\/?[ck]$/i.test(text));
  const language = scope.walk.tables.scriptLanguages.get('powershell');
  if (start < 0 || !language) return undefined;
  const rest = args.slice(start + 1);
  const quoted = rest.map((word, at) =>
    rest.length > 1 && word.text.includes(' ') && !(at === 0 && DELETION.test(word.text))
      ? { ...word, text: `"${word.text}"` }
      : word,
  );
  const line = joinTexts(quoted, ' ');
  const text = line.text
    .replaceAll('^', '')
    .replace(/%(\w{1,80})%/g, '$${env:$1}')
    .replace(/(?<![&>])&(?!&)/g, ';')
    .replace(/\b(?:del|erase|rd|rmdir|copy|move|dir)[ /][^;&|]*/gi, (command) =>
      withEachTarget(
        command.replace(CMD_SWITCHES, (switches) => (/\/s/i.test(switches) ? ' -Recurse' : '')),
        scope,
      ),
    );
  // What is valid for `cmd` need not be valid PowerShell.
  return leniently(scope, () => runInLanguage(language, { ...line, text }, 'cmd', subshell(scope), input));
}
