import { spend } from '../shell/scope.ts';
import { joinTexts, literal, NOTHING, OUTPUT, type Text } from '../shell/text.ts';
import { callByName, environmentVariable, perform } from './actions.ts';
import type { LanguageName } from './call-table.ts';
import { importsAt } from './imports.ts';
import type { Snippet } from './snippet.ts';
import { type Token, tokensOf } from './tokens.ts';
import { joinPath, listOf, madeFrom, memberName, plain, sizeOf, UNKNOWN, type Value } from './values.ts';

const MAX_SPAN = 300;
const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
]);
const FILLER = /^(?:await|new|return|const|let|var|my|our|with|yield|async|if|elif|else|not|and|or|in|of|do)$/;
const NEEDS_NO_CALL = /^(?:environment|home|input)$/;
const SIGIL_HOLE = /(\$ENV\{\w{1,80}\}|\$[a-z_]\w*)/i;
const HOLES: Partial<Record<LanguageName, RegExp>> = {
  python: /\{([^{}]{1,200})\}/,
  javascript: /\$\{([^{}]{1,200})\}/,
  ruby: /#\{([^{}]{1,200})\}/,
};

/** Follows strings, variables and calls through code, in the order written. It knows no grammar beyond brackets. */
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
      const mark = this.#peek();
      if (closer && /^[)\]}]$/.test(mark)) {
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
    const unpacks = /^(?:const|let|var)$/.test(word) && next === '{';
    if (unpacks || word === 'from' || (word === 'import' && next !== '(' && !this.#followsFrom())) {
      for (const [local, name] of importsAt(this.#tokens, this.#at + Number(unpacks))) {
        variables.set(local, { ...UNKNOWN, name });
      }
    }
    if (token.type === 'name' && (FILLER.test(word) || /^(?:def|function|sub)$/.test(word))) {
      this.#at += FILLER.test(word) || next === '(' ? 1 : 2;
      return undefined;
    }
    if (token.type === 'name' && (next === 'in' || next === 'of')) return this.#bindLoop(word);

    const isKey =
      closer && (next === '=' ? closer === ')' : next === ':' || (next === '=>' && this.#language !== 'javascript'));
    const assigns = !isKey && token.type === 'name' && (next === '=' || next === '+=');
    if (token.type !== 'mark' && (isKey || assigns)) this.#skip(2);
    const value = this.#expression();
    if (value && isKey && token.type !== 'mark') return { ...value, key: token.text.toLowerCase() };
    if (assigns)
      variables.set(word, next === '=' ? { ...(value ?? UNKNOWN) } : this.#joined([variables.get(word), value]));
    else if (value && this.#peek() === 'as') variables.set(this.#peek(1), value);
    return value;
  }

  #followsFrom(): boolean {
    const before = this.#tokens.slice(Math.max(0, this.#at - 8), this.#at).map(({ text }) => text);
    return before.lastIndexOf('from') > Math.max(before.lastIndexOf('\n'), before.lastIndexOf(';'));
  }

  #bindLoop(name: string): undefined {
    const isLoop = /^(?:for|const|let|var)$/.test(this.#peek(-1));
    this.#skip(2);
    const all = this.#expression() ?? UNKNOWN;
    if (isLoop) this.#snippet.variables.set(name, all.items ? { ...listOf(all.items), each: true } : madeFrom([all]));
  }

  #joined(parts: (Value | undefined)[]): Value {
    const joined = plain(joinTexts(parts.map((part) => part ?? UNKNOWN)));
    spend(this.#snippet.scope, 'expandedText', joined.text.length + joined.from.length);
    return joined;
  }

  #expression(): Value | undefined {
    let value = this.#term();
    while (value) {
      const operator = this.#peek();
      if (!/^(?:[+/%]|\|\|)$/.test(operator) && !(operator === '.' && this.#dotJoins)) break;
      this.#skip(1);
      const right = this.#term() ?? UNKNOWN;
      if (operator === '/') value = this.#joined([joinPath([value, right])]);
      else if (operator === '%') value = this.#filled(value, /%[sd]/, right.items ?? [right]);
      else if (operator === '||') value = value.exact ? value : { ...this.#joined([right]), exact: false };
      else value = this.#joined([value, right]);
    }
    return value;
  }

  #filled(format: Value, hole: RegExp, values: Value[]): Value {
    const pieces = format.text.split(hole, 32).map((text) => ({ ...plain(format), text }));
    return this.#joined(pieces.flatMap((piece, at) => (at === 0 ? [piece] : [values[at - 1], piece])));
  }

  #term(): Value | undefined {
    while (FILLER.test(this.#peek()) && this.#peek() !== 'in') this.#at++;
    const first = this.#tokens[this.#at];
    let value = first && this.#primary(first);
    let receiver: Value | undefined;
    while (first && value) {
      spend(this.#snippet.scope, 'expandedText', sizeOf(value));
      if (this.#peek() === '\n' && this.#peek(1) === '.' && !this.#dotJoins) this.#at++;
      const mark = this.#peek();
      const action = this.#snippet.language.calls.get(value.name ?? '');
      const isEnvironment = action === 'environment';
      if (mark === '(' || (action && this.#takesBareArguments())) {
        value = this.#call(value, receiver, first);
        receiver = undefined;
      } else if (mark === '[' || (mark === '{' && isEnvironment)) {
        this.#at++;
        const [index = UNKNOWN] = this.list(']');
        const name = index.name ?? index.text;
        value = isEnvironment ? environmentVariable(name, this.#snippet) : this.#element(value, index);
      } else if (/^(?:::|->|\?\.)$/.test(mark) || (mark === '.' && !this.#dotJoins)) {
        const member = this.#peek(1);
        this.#at += /^\w/.test(member) ? 2 : 1;
        receiver = value;
        if (isEnvironment && /^[A-Z_]+$/.test(member)) value = environmentVariable(member, this.#snippet);
        else value = this.#named(memberName(value.name, member), value);
      } else break;
    }
    return value;
  }

  /** `module['name']` is a member like any other. */
  #element(owner: Value, index: Value): Value {
    return owner.name && index.exact ? this.#named(memberName(owner.name, index.text), owner) : madeFrom([owner]);
  }

  #takesBareArguments(): boolean {
    const next = this.#tokens[this.#at];
    const allowed = this.#dotJoins || this.#language === 'ruby';
    return allowed && next !== undefined && next.type !== 'mark' && !FILLER.test(this.#peek());
  }

  #call(callee: Value, receiver: Value | undefined, first: Token): Value {
    const { scope, language } = this.#snippet;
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
    const end = this.#tokens[this.#at - 1]?.end ?? this.#code.text.length;
    const span = this.#code.text.slice(first.start, Math.min(end, first.start + MAX_SPAN));
    if (language.calls.has(callee.name ?? '') || receiver) scope.span = span;
    // As in `.then(eval)`.
    if (callee.name?.endsWith('.then') && args[0]?.name === 'eval') this.#snippet.runsUnknown = 'code';
    if (receiver && callee.name === '?.format') return this.#filled(receiver, /\{\w{0,40}\}/, args);
    return callByName(callee.name ?? '?', receiver, args, this.#snippet);
  }

  #named(name: string, owner: Value): Value {
    const action = this.#snippet.language.calls.get(name);
    const value = action && NEEDS_NO_CALL.test(action) ? perform(action, [], this.#snippet) : madeFrom([owner]);
    return { ...value, name, sink: owner.sink };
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
      const held = this.#snippet.variables.get(text);
      return held?.name && held.text === OUTPUT && held.from.length === 0 && this.#snippet.language.calls.has(held.name)
        ? this.#named(held.name, held)
        : (held ?? this.#named(text.toLowerCase(), NOTHING));
    }
    const string = type === 'string' ? this.#string(text) : this.#template(text);
    return type === 'command' ? perform('shell', [string], this.#snippet) : string;
  }

  /** The shell may have put a program's output into the code. */
  #string(text: string): Value {
    return text.includes(OUTPUT) ? { text, exact: false, from: this.#code.from } : literal(text);
  }

  #template(text: string): Value {
    const pieces = text.split(HOLES[this.#language] ?? SIGIL_HOLE);
    return this.#joined(
      pieces.map((piece, at) => (at % 2 ? scanCode(literal(piece), this.#snippet) : this.#string(piece))),
    );
  }
}

/** Records the effects of code in Python, JavaScript, Ruby, Perl, PHP or awk, and returns its first value. */
export function scanCode(code: Text, snippet: Snippet): Value {
  spend(snippet.scope, 'parsedText', code.text.length);
  return new Scan(code, snippet).list()[0] ?? UNKNOWN;
}
