// Cuts SQL into statements, tokens and brackets. It knows no grammar, so that it serves every dialect and fragments too.

export interface Token {
  /** A word in lower case, or a sign. It is `'` for a string, `"` for a quoted name and `(` for brackets. */
  is: string;
  /** A name or a string, without its quotes. */
  text: string;
  inner?: Token[];
}

const MAX_DEPTH = 40;
const NAME_PART = String.raw`(?:"[^"]*"|\x60[^\x60]*\x60|\[[\w ]+\]|\$\{\w+\}|[\p{L}\d_$#@%]+)`;

const tokenPattern = (string: string): RegExp =>
  new RegExp(
    [
      // MySQL runs what stands in `/*! … */`.
      String.raw`(?<comment>--.*|#\s.*|/\*!\d*|\*/|/\*[^]*?(?:\*/|$))`,
      // A client's own commands end with the line, as does a batch for SQL Server.
      String.raw`(?<end>;|\\(?!gexec)[a-z].*|(?<=\n)(?:go[ \t\r]*(?=\n|$)|\.[a-z].*))`,
      String.raw`(?<tag>\$\w*\$)(?<body>[^]*?)(?:\k<tag>|$)`,
      String.raw`'(?<string>${string})'?`,
      String.raw`(?<name>${NAME_PART}(?:\.${NAME_PART}){0,3})`,
      String.raw`[<>!=]{1,2}|\S`,
    ].join('|'),
    'giu',
  );

const STANDARD = tokenPattern(`[^']*(?:''[^']*)*`);
const WITH_BACKSLASHES = tokenPattern(String.raw`[^'\\]*(?:(?:''|\\[^])[^'\\]*)*`);

function statementsBy(pattern: RegExp, sql: string): Token[][] {
  const statements: Token[][] = [];
  let open: Token[][] = [];
  for (const { 0: sign, groups = {} } of `\n${sql}`.matchAll(pattern)) {
    const { comment, end, body, string = body, name } = groups;
    if (comment) continue;
    if (end) {
      open = [];
      continue;
    }
    const tokens = open.at(-1) ?? [];
    if (open.length === 0) {
      statements.push(tokens);
      open.push(tokens);
    }
    if (string !== undefined) tokens.push({ is: "'", text: string });
    else if (name)
      tokens.push({ is: /["`[]/.test(name) ? '"' : name.toLowerCase(), text: name.replace(/["`[\]]/g, '') });
    else if (sign === '(' && open.length < MAX_DEPTH) {
      const inner: Token[] = [];
      tokens.push({ is: sign, text: sign, inner });
      open.push(inner);
    } else if (sign === ')' && open.length > 1) open.pop();
    else tokens.push({ is: sign, text: sign });
  }
  return statements;
}

/** Dialects disagree on whether a backslash escapes a quote, so a text that has one is read both ways. */
export const readingsOf = (sql: string): Token[][][] =>
  (sql.includes("\\'") ? [STANDARD, WITH_BACKSLASHES] : [STANDARD]).map((pattern) => statementsBy(pattern, sql));

export function splitAt(tokens: Token[], separator: string): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (token.is === separator) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}
