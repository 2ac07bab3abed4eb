// Ruby, Perl, PHP, Lua and awk reach an agent's shell as one-liners. They get no grammar, only this scan of their strings,
// variables, brackets and calls. It cannot tell valid code from invalid.
import { spend } from '../shell/scope.ts';
import { literal, type Text } from '../shell/text.ts';
import { callByName, perform } from './actions.ts';
import type { LanguageName } from './call-table.ts';
import { eitherOf, elementOf, filled, isEnvironment, joined, memberOf, named, quote } from './expressions.ts';
import { stringIn, unescaped } from './expressions.ts';
import type { Snippet } from './snippet.ts';
import { joinPath, listOf, sizeOf, UNKNOWN, type Value } from './values.ts';

const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
]);
const FILLER = /^(?:new|return|my|our|local|yield|if|unless|while|until|for|foreach|elsif|else|not|and|or|in|do)$/;
const SIGIL_HOLE = /(\$ENV\{\w{1,80}\}|\$[a-z_]\w*)/i;
const RUBY_HOLE = /#\{([^{}]{1,200})\}/;

const SKIPPED = /(?:[ \t\r]|\\\r?\n|#.*)+/y;
const PHP_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/y;
const REGEX = /\/(?:[^\\/\n]|\\.){1,2000}\//y;
const TOKEN = /(['"`])((?:(?!\1)[^\\]|\\[^])*)\1?|([$@]?\w+|\$)|::|->|=>|[=!<>+.]=+|&&|\|\||[^]/y;

interface Token {
  /** A `template` is a string with expressions in it; a `command` is one that a shell runs. */
  type: 'name' | 'string' | 'template' | 'command' | 'mark';
  text: string;
  start: number;
  end: number;
}

/** Comments and regular expressions are left out. */
function tokensOf(source: string, language: LanguageName): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(source);
    at += match?.[0].length ?? 0;
    return match;
  };
  while (at < source.length) {
    const last = tokens.at(-1);
    const mayBeRegex = !last || (last.type === 'mark' && !')]}'.includes(last.text));
    if (take(SKIPPED) || (language === 'php' && take(PHP_COMMENT)) || (mayBeRegex && take(REGEX))) continue;
    const start = at;
    const [whole = '', mark, body = '', name] = take(TOKEN) ?? [];
    let type: Token['type'] = name ? 'name' : 'mark';
    if (mark === '`') type = 'command';
    else if (mark) type = mark === '"' && language !== 'awk' && language !== 'lua' ? 'template' : 'string';
    tokens.push({ type, text: mark ? unescaped(body) : whole, start, end: at });
  }
  return tokens;
}

class Scan {
  readonly #code: Text;
  readonly #snippet: Snippet;
  readonly #tokens: Token[];
  readonly #language: LanguageName;
  /** Where `.` joins text, and `->` leads to a member. */
  readonly #dotJoins: boolean;
  #at = 0;

  constructor(code: Text, snippet: Snippet) {
    this.#code = code;
    this.#snippet = snippet;
    this.#language = snippet.language.name;
    this.#dotJoins = this.#language === 'perl' || this.#language === 'php';
    this.#tokens = tokensOf(code.text, this.#language);
  }

  /** The values up to a closing bracket, or to the end. */
  list(closer?: string): Value[] {
    spend(this.#snippet.scope, 'depth', 1);
    const values: Value[] = [];
    while (this.#at < this.#tokens.length) {
      if (closer && /^[)\]}]$/.test(this.#peek())) {
        this.#at++;
        break;
      }
      const before = this.#at;
      const value = this.#item(closer);
      if (value) values.push(value);
      if (this.#at === before) this.#at++;
    }
    spend(this.#snippet.scope, 'depth', -1);
    return values;
  }

  /** The text of a name or mark ahead. A string is neither. */
  #peek(offset = 0): string {
    const token = this.#tokens[this.#at + offset];
    return token?.type === 'name' || token?.type === 'mark' ? token.text : '';
  }

  #skip(count: number): void {
    this.#at += count;
    while (this.#peek() === '\n') this.#at++;
  }

  #item(closer: string | undefined): Value | undefined {
    const { variables } = this.#snippet;
    const token = this.#tokens[this.#at];
    const [word, next] = [this.#peek(), this.#peek(1)];
    if (!token) return undefined;
    if (this.#isFiller() || /^(?:def|function|sub)$/.test(word)) {
      this.#at += FILLER.test(word) || next === '(' || next === '{' ? 1 : 2;
      return undefined;
    }
    if (word === '|' && this.#language === 'awk') return this.#awkPipe();

    const isKey = closer && token.type !== 'mark' && (next === ':' || next === '=>');
    const assigns = token.type === 'name' && /^[+.]?=$/.test(next);
    if (isKey || assigns) this.#skip(2);
    const value = this.#expression();
    if (value && isKey) return { ...value, key: token.text.toLowerCase() };
    if (assigns) {
      const parts = [variables.get(word) ?? UNKNOWN, value ?? UNKNOWN];
      variables.set(word, next === '=' ? { ...(value ?? UNKNOWN) } : joined(parts, this.#snippet));
    }
    const isRun = this.#language === 'awk' && this.#peek() === '|' && this.#peek(1) === 'getline';
    return value && isRun ? perform('shell', [value], this.#snippet) : value;
  }

  /** `print … | "command"` starts the command. */
  #awkPipe(): Value | undefined {
    this.#at++;
    const command = this.#peek() === 'getline' ? undefined : this.#expression();
    return command && perform('shell', [command], this.#snippet);
  }

  /** In Perl, `do FILE` is a call and `do { … }` is not. */
  #isFiller(): boolean {
    const isCall = this.#language === 'perl' && this.#peek() === 'do' && this.#peek(1) !== '{';
    return FILLER.test(this.#peek()) && !isCall;
  }

  #expression(): Value | undefined {
    const snippet = this.#snippet;
    let value = this.#term();
    while (value) {
      const operator = this.#peek();
      if (!/^(?:[+/%]|\|\|)$/.test(operator) && !(operator === '.' && this.#dotJoins)) break;
      this.#skip(1);
      const right = this.#term() ?? UNKNOWN;
      if (operator === '/') value = joined([joinPath([value, right])], snippet);
      else if (operator === '%') value = filled(value, /%[sd]/, right.items ?? [right], snippet);
      else value = operator === '||' ? eitherOf(value, right) : joined([value, right], snippet);
    }
    return value;
  }

  #term(): Value | undefined {
    const snippet = this.#snippet;
    while (this.#isFiller()) this.#at++;
    const first = this.#tokens[this.#at];
    let value = first && this.#primary(first);
    let receiver: Value | undefined;
    while (first && value) {
      spend(snippet.scope, 'expandedText', sizeOf(value));
      if (this.#peek() === '\n' && this.#peek(1) === '.' && !this.#dotJoins) this.#at++;
      const mark = this.#peek();
      if (mark === '(' || this.#takesBareArguments(value)) {
        value = this.#call(value, receiver, first);
        receiver = undefined;
      } else if (mark === '[' || (mark === '{' && isEnvironment(value, snippet))) {
        this.#at++;
        value = elementOf(value, this.list(']')[0] ?? UNKNOWN, snippet);
      } else if (mark === '::' || mark === '->' || (mark === '.' && !this.#dotJoins)) {
        const member = this.#peek(1);
        this.#at += /^\w/.test(member) ? 2 : 1;
        receiver = value;
        value = memberOf(value, member, snippet);
      } else break;
    }
    return value;
  }

  #takesBareArguments({ name = '' }: Value): boolean {
    const action = this.#snippet.language.calls.get(name);
    if (!action || /^(?:environment|input)$/.test(action) || this.#language === 'awk') return false;
    const isHashKey = this.#peek() === '}' && this.#peek(-2) === '{' && /^(?:\$\w+|->|\})$/.test(this.#peek(-3));
    if (isHashKey) return false;
    // Perl's `eval` and `system` with no argument, or with `<>`, take a line of input. `eval { … }` only catches errors.
    if (this.#language === 'perl' && /^(?:evaluate|shell)$/.test(action)) return !/^(?:\{|=>)$/.test(this.#peek());
    const next = this.#tokens[this.#at];
    return next !== undefined && next.type !== 'mark' && !FILLER.test(this.#peek());
  }

  #call(callee: Value, receiver: Value | undefined, first: Token): Value {
    const { scope } = this.#snippet;
    const args: Value[] = [];
    spend(scope, 'depth', 1);
    if (this.#peek() === '(') {
      this.#at++;
      for (const value of this.list(')')) args.push(value);
    } else {
      do args.push(this.#expression() ?? UNKNOWN);
      while (this.#peek() === ',' && ++this.#at);
    }
    spend(scope, 'depth', -1);
    quote(this.#code.text, first.start, this.#tokens[this.#at - 1]?.end ?? this.#code.text.length, this.#snippet);
    return callByName(callee.name ?? '?', receiver, args, this.#snippet);
  }

  #primary({ type, text }: Token): Value | undefined {
    const closer = CLOSERS.get(text);
    if (type === 'mark' && !closer) return undefined;
    this.#at++;
    if (type === 'mark') {
      const items = this.list(closer);
      return text === '(' && items.length === 1 ? items[0] : listOf(items);
    }
    if (type === 'name') {
      if (/^\d+$/.test(text)) return literal(text);
      return this.#snippet.variables.get(text) ?? named(text.toLowerCase(), this.#snippet);
    }
    const string = type === 'string' ? stringIn(this.#code, text) : this.#template(text);
    return type === 'command' ? perform('shell', [string], this.#snippet) : string;
  }

  #template(text: string): Value {
    const pieces = text.split(this.#language === 'ruby' ? RUBY_HOLE : SIGIL_HOLE);
    const read = (piece: string): Value => this.#snippet.read(literal(piece), this.#snippet);
    return joined(
      pieces.map((piece, at) => (at % 2 ? read(piece) : stringIn(this.#code, piece))),
      this.#snippet,
    );
  }
}

/** Records the effects of the code, and returns its first value. */
export const scanRoughly = (code: Text, snippet: Snippet): Value => new Scan(code, snippet).list()[0] ?? UNKNOWN;
