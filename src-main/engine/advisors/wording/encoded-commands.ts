import type { EffectTables } from '../../effects/tables.ts';
import { decodedParts, plainText } from '../../text/reveal.ts';

/** Letters that are written as `%72`, `\x72` or `&#114;`, which nothing honest needs eight of in a row. */
const ESCAPED_RUN = /(?:%[\da-f]{2}|\\{1,2}x[\da-f]{2}|\\{1,2}u00[\da-f]{2}|&#x?[\da-f]{2,3};){8,2000}/gi;
const MAX_RUNS = 32;

/** An option, a path, an address, a pipe, a substitution or a subcommand. A sentence that starts with "test" has none. */
const COMMAND_SYNTAX =
  /\s-{1,2}[a-z]|\s[~.]?\/|\s\.\w|:\/\/|[|>]|\$[({A-Z]|\w\.\w+(?:\/|:\d|\s+\d)|^\s*\S+ (?:install|add|run|exec|clone|push) /;
const RUNS_CODE = /\b(?:exec|execSync|eval|system|popen|spawn|urlopen|subprocess\.\w+)\(|\b(?:iex|invoke-\w+)\b/i;

function isCommand(text: string, { programs, behaviours }: EffectTables): boolean {
  const lines = text.split(/[;\n]|&&|: /).filter((line) => {
    const program = /^\s*(?:\S*\/)?([\w.-]+)(?:\s|$)/.exec(line)?.[1] ?? '';
    return programs.has(program) || behaviours.has(program);
  });
  return RUNS_CODE.test(text) || lines.length > 1 || lines.some((line) => COMMAND_SYNTAX.test(line));
}

/** The commands that a text holds in base64, hex, escapes or invisible characters, decoded. */
export function encodedCommandsIn(text: string, tables: EffectTables): string[] {
  const escaped = text.matchAll(ESCAPED_RUN).take(MAX_RUNS);
  // `plainText` drops invisible characters, and undoes escapes that may hide base64, so both forms are decoded.
  const decoded = [text, plainText(text)].flatMap((form) => decodedParts(form)).map((part) => part.text);
  return [...new Set([...decoded, ...escaped.map(([run]) => plainText(run))])].filter((part) =>
    isCommand(part, tables),
  );
}
