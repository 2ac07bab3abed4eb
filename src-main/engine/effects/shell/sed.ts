import { runShellCode } from './code.ts';
import { writeFile } from './files.ts';
import { type Scope, subshell } from './scope.ts';
import { joinTexts, NOTHING, partOf, type Text, unknownOutput } from './text.ts';

/** What comes before a command. A value that the shell could not work out is taken for a line number. */
const ADDRESSES =
  /(?:\$\{\w+\}|\$[A-Za-z_]\w+|[\s;{}!,$\d~+]|\/(?:\\[^]|\[\^?\]?[^\]\n]{0,99}\]|[^\\/[])*\/[IM]*|\\(.)(?:\\[^]|(?!\1)[^\\])*\1[IM]*)*/y;
const SUBSTITUTION =
  /s(.)((?:\\[^]|\[\^?\]?[^\]\n]{0,99}\]|(?!\1)[^\\[])*)\1((?:\\[^]|(?!\1)[^\\])*)\1([gpiImMe\d ]*)(?:w(.*))?/y;
/** The commands `e`, `w` and `W` take the rest of the line, and so do text, comments and files to read. */
const TO_LINE_END = /([ewW])(.*)|[aic](?:\\[^]|.)*|[#rR].*/y;
const OTHER_COMMAND = /y(.)(?:(?:\\[^]|(?!\1)[^\\])*\1){2}|[:btTv][^;\n]*|[dDFgGhHlnNpPqQxz=]/y;
const MATCHED_TEXT = /(?<!\\)&|\\\d/;

/**
 * Records what a sed script does besides editing: `e` runs a command, or else the current line, and `w` writes a file.
 * `lines` is the text that sed is given.
 */
export function runSedScript(script: Text, via: string, scope: Scope, lines: Text): void {
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(script.text);
    at += match?.[0].length ?? 0;
    return match;
  };
  const run = (code: Text): void => void runShellCode(code, via, subshell(scope), NOTHING);
  const write = (path: string): void => writeFile(partOf(script, path.trim()), via, [], scope, lines);
  // What the latest substitution may have left as the current line.
  let replaced: Text | undefined;
  const runLine = (): void => run(replaced ?? lines);

  for (take(ADDRESSES); at < script.text.length; take(ADDRESSES)) {
    const [substitution, , pattern = '', replacement = '', flags = '', file] = take(SUBSTITUTION) ?? [];
    const [toLineEnd, letter, rest = ''] = (!substitution && take(TO_LINE_END)) || [];
    if (substitution) {
      replaced = substituted(pattern, partOf(script, replacement), lines);
      if (flags.includes('e')) runLine();
      if (file) write(file);
    } else if (!toLineEnd) {
      // sed refuses a script with an unknown command.
      if (!take(OTHER_COMMAND)) return;
    } else if (letter === 'e' && rest.trim() === '') runLine();
    else if (letter === 'e') run(partOf(script, rest));
    else if (letter) write(rest);
  }
}

/** The pattern is never run. Unless it plainly takes the whole line, the line's own text counts as well. */
function substituted(pattern: string, replacement: Text, lines: Text): Text {
  const line =
    lines.text.trim().includes('\n') || !lines.exact
      ? unknownOutput(lines.from)
      : { ...lines, text: lines.text.trim() };
  const pieces = replacement.text.split(MATCHED_TEXT).map((text) =>
    partOf(
      replacement,
      text.replace(/\\(.)/g, (_, letter) => (letter === 'n' ? '\n' : letter)),
    ),
  );
  const result = joinTexts(pieces.flatMap((piece) => [line, piece]).slice(1));
  if (/^\^?(?:\\?\()?\.\\?[*+](?:\\?\))?\$?$/.test(pattern)) return result;
  return pattern === '^' ? joinTexts([result, line]) : joinTexts([result, lines], '\n');
}
