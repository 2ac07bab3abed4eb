import type { LanguageName } from './call-table.ts';

export interface Token {
  /** A `template` is a string with expressions in it; a `command` is one that a shell runs. */
  type: 'name' | 'string' | 'template' | 'command' | 'mark';
  text: string;
  start: number;
  end: number;
}

const NAME = /[$@]?\w+|\$/y;
const MARK = /::|->|=>|\?\.|[=!<>+]=+|&&|\|\||[^]/y;
const BLANK = /(?:[ \t\r]|\\\r?\n)+/y;
const REGEX = /\/(?:[^\\/\n]|\\.){1,200}\//y;
const STRING_PREFIX = /[rbfu]{1,2}(?=['"])/iy;
const ESCAPE = /\\(?:x([0-9a-f]{2})|u([0-9a-f]{4})|([nt\\'"`]))/gi;

function matchAt(pattern: RegExp, source: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(source)?.[0] ?? '';
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, hex?: string, unicode?: string, letter?: string) =>
    letter ? ({ n: '\n', t: '\t' }[letter] ?? letter) : String.fromCharCode(Number.parseInt(hex ?? unicode ?? '0', 16)),
  );
}

function stringAt(source: string, start: number, prefix: string, language: LanguageName): Token {
  const opening = start + prefix.length;
  const mark = source.charAt(opening);
  const quote = language === 'python' && source.startsWith(mark.repeat(3), opening) ? mark.repeat(3) : mark;
  // A stray quote in these languages spoils one line at most.
  const isOneLine = quote.length === 1 && mark !== '`' && (language === 'python' || language === 'javascript');
  let end = opening + quote.length;
  while (end < source.length && !source.startsWith(quote, end) && !(isOneLine && source[end] === '\n')) {
    end += source[end] === '\\' ? 2 : 1;
  }
  const body = source.slice(opening + quote.length, end);
  let type: Token['type'] = 'string';
  if (language === 'python') type = /f/i.test(prefix) ? 'template' : 'string';
  else if (mark === '`') type = language === 'javascript' ? 'template' : 'command';
  else if (mark === '"' && language !== 'javascript' && language !== 'awk') type = 'template';
  return { type, text: /r/i.test(prefix) ? body : unescaped(body), start, end: end + quote.length };
}

function commentEnd(source: string, at: number, language: LanguageName): number | undefined {
  const hasSlashes = language === 'javascript' || language === 'php';
  const isLine = source[at] === '#' ? language !== 'javascript' || at === 0 : hasSlashes && source.startsWith('//', at);
  if (!isLine && !(hasSlashes && source.startsWith('/*', at))) return undefined;
  const end = source.indexOf(isLine ? '\n' : '*/', at + 1);
  return end < 0 ? source.length : end + (isLine ? 0 : 2);
}

/** Splits code into names, strings and marks. Comments and regular expressions are left out. */
export function tokensOf(source: string, language: LanguageName): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  while (at < source.length) {
    const last = tokens.at(-1);
    const mayBeRegex = language !== 'python' && (!last || (last.type === 'mark' && !')]}'.includes(last.text)));
    const skipped =
      commentEnd(source, at, language) ??
      at + (matchAt(BLANK, source, at) || (mayBeRegex ? matchAt(REGEX, source, at) : '')).length;
    if (skipped > at) {
      at = skipped;
      continue;
    }
    const prefix = language === 'python' ? matchAt(STRING_PREFIX, source, at) : '';
    const name = matchAt(NAME, source, at);
    const text = name || matchAt(MARK, source, at);
    const token: Token =
      prefix || /^['"`]$/.test(text)
        ? stringAt(source, at, prefix, language)
        : { type: name ? 'name' : 'mark', text, start: at, end: at + text.length };
    tokens.push(token);
    at = token.end;
  }
  return tokens;
}
