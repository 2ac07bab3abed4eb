import { rememberDecoded } from '../scripts/decoded.ts';
import { runInLanguage } from '../scripts/run-script.ts';
import { runOtherCode, runScriptFile } from '../shell/code.ts';
import { leniently, type Scope, subshell } from '../shell/scope.ts';
import { type Argument, joinTexts, literal, NOTHING, type Text } from '../shell/text.ts';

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

/** The commands of `cmd` are aliases in PowerShell, so its line is respelt and read as that. */
export function launchCmd(args: Argument[], scope: Scope, input: Text): Text | undefined {
  const start = args.findIndex(({ text }) => /^\/\/?[ck]$/i.test(text));
  const language = scope.walk.tables.scriptLanguages.get('powershell');
  if (start < 0 || !language) return undefined;
  const rest = args.slice(start + 1);
  const quoted = rest.map((word) =>
    rest.length > 1 && word.text.includes(' ') ? { ...word, text: `"${word.text}"` } : word,
  );
  const line = joinTexts(quoted, ' ');
  const text = line.text
    .replaceAll('^', '')
    .replace(/%(\w{1,80})%/g, '$${env:$1}')
    .replace(/(?<![&>])&(?!&)/g, ';')
    .replace(/\b(?:del|erase|rd|rmdir|copy|move|dir) [^;&|]*/gi, (command) =>
      command.replace(/ \/([a-z])\b/gi, (_, letter: string) => (/s/i.test(letter) ? ' -Recurse' : '')),
    );
  // What is valid for `cmd` need not be valid PowerShell.
  return leniently(scope, () => runInLanguage(language, { ...line, text }, 'cmd', subshell(scope), input));
}
