import { callByName, environmentVariable, perform } from '../scripts/actions.ts';
import { type Snippet, withoutEnvironment } from '../scripts/snippet.ts';
import {
  asArgument,
  isKnown,
  leavesOf,
  listOf,
  madeFrom,
  memberName,
  plain,
  sizeOf,
  UNKNOWN,
  type Value,
} from '../scripts/values.ts';
import { spend } from '../shell/scope.ts';
import { joinTexts, literal, NOTHING, OUTPUT, type Text } from '../shell/text.ts';
import { asProgram, bind, runCmdlet, type Word } from './cmdlets.ts';

const MAX_SPAN = 500;
const BLANK = /(?:[ \t\r]|`\r?\n|<#[^]*?(?:#>|$)|#.*)+/y;
const END_OF_COMMAND = /[\n;|)}]|&&|$/y;
const BARE = /(?:`[^\r\n]|[^\s;|(){}'"$,>&`])+/y;
const VARIABLE = /\$(?:\{[^}]{1,200}\}|(?:(?:env|global|script):)?\w+)/iy;
const ASSIGNMENT = /(?:\[[\w.[\]]{1,80}\] ?)?\$?[\w:]{1,80}[ \t]*\+?=(?!=)\s*/y;
const TYPE = /\[[\w.]{1,80}(?:\[\])?\]/y;
const MEMBER = /(?:\.|::)\w+/y;
const REDIRECT = /[\d*]?>>?(?:&\d)?/y;
const KEYWORD =
  /^(?:if|else|elseif|for|foreach|while|do|try|catch|finally|function|param|switch|return|exit|throw|[%?])$/;
const VERB_NOUN =
  /^(?:get|set|new|out|add|select|where|foreach|sort|format|measure|convertto|convertfrom|write|test)-\w+$/;

const typeName = (text: string): string => text.toLowerCase().replace(/^\[?(?:system\.)?|\]$/g, '');

/** Reads PowerShell and records its effects as it goes. Every block is taken to run once, where it is written. */
class Statements {
  readonly #code: Text;
  readonly #snippet: Snippet;
  #at = 0;

  constructor(code: Text, snippet: Snippet) {
    this.#code = code;
    this.#snippet = snippet;
  }

  /** The values of the statements up to a closing bracket, or to the end. */
  block(nested: boolean): Value[] {
    spend(this.#snippet.scope, 'depth', 1);
    const values: Value[] = [];
    while (this.#at < this.#code.text.length) {
      if (this.#take(BLANK) || this.#take(/[\n;]|&&|\|\|?/y)) continue;
      if (!this.#take(/[)}]/y)) values.push(this.#statement());
      else if (nested) break;
    }
    spend(this.#snippet.scope, 'depth', -1);
    return values;
  }

  #sees(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    return pattern.exec(this.#code.text)?.[0];
  }

  #take(pattern: RegExp): string {
    const text = this.#sees(pattern) ?? '';
    this.#at += text.length;
    return text;
  }

  #statement(): Value {
    const [, sigil, name] = /(\$?)([\w:]+)\s*\+?=/.exec(this.#take(ASSIGNMENT)) ?? [];
    let value = this.#command(undefined);
    while (this.#take(/\|(?!\|)\s*/y)) {
      this.#snippet.variables.set('_', value);
      value = this.#command(value);
    }
    if (!name) return value;
    if (!sigil) return { ...value, key: name.toLowerCase() };
    this.#snippet.variables.set(name.toLowerCase(), { ...value });
    return NOTHING;
  }

  #command(piped: Value | undefined): Value {
    const { scope } = this.#snippet;
    spend(scope, 'commands', 1);
    const start = this.#at;
    const invokes = this.#take(/&(?!&)|\.(?=\s)/y) !== '';
    const words: Word[] = [];
    const files: [append: boolean, file: Value][] = [];
    for (this.#take(BLANK); this.#sees(END_OF_COMMAND) === undefined; this.#take(BLANK)) {
      const redirect = this.#take(REDIRECT);
      this.#take(BLANK);
      if (redirect.includes('&')) continue;
      const word = this.#list();
      if (redirect) files.push([redirect.endsWith('>>'), word]);
      else words.push(word);
    }
    scope.span = this.#code.text.slice(start, Math.min(this.#at, start + MAX_SPAN)).trim();
    const value = invokes || words[0]?.bare ? this.#run(words, piped) : this.#expression(words);
    for (const [append, file] of files) perform(append ? 'append' : 'write', [file, value], this.#snippet);
    return value;
  }

  #expression(words: Word[]): Value {
    const [first = UNKNOWN, operator, third] = words;
    if (operator?.text === 'in' && third && first.name) {
      this.#snippet.variables.set(first.name, third.items ? { ...listOf(third.items), each: true } : third);
    }
    if (words.length <= 1) return words[0] ?? NOTHING;
    const isSum = words.every(({ text }, at) => at % 2 === 0 || text === '+');
    return isSum ? this.#joined(words.filter((_, at) => at % 2 === 0)) : madeFrom(words);
  }

  #run([program = UNKNOWN, ...words]: Word[], piped: Value | undefined): Value {
    const { scope, language } = this.#snippet;
    const name = program.text.toLowerCase();
    // On Windows these two are aliases, unless they are given the flags of the real programs.
    const isAlias =
      /^(?:curl|wget)$/.test(name) && words.some(({ text }) => /^-(?:uri|outfile|method|body|useb)/i.test(text));
    const cmdlet = language.cmdlets.get(isAlias ? 'iwr' : name);
    if (cmdlet) return runCmdlet(cmdlet, words, piped, this.#snippet);
    if (name === 'new-object') {
      const { positional, named } = bind(words);
      const [type = UNKNOWN, ...args] = [...named.filter(({ key }) => key?.startsWith('t')), ...positional, ...named];
      return callByName(typeName(type.text), undefined, args.flatMap(leavesOf).map(plain), this.#snippet);
    }
    if (/^(?:where|select|sort)(?:-object)?$|^\?$/.test(name) && piped) {
      // Only some of what is listed goes on.
      return isKnown(piped) ? { ...madeFrom([piped]), text: `${piped.text}/${OUTPUT}` } : piped;
    }
    if (!isKnown(program) || KEYWORD.test(name) || VERB_NOUN.test(name)) return madeFrom([piped ?? NOTHING, ...words]);
    const all = [asProgram(program), ...words.flatMap(leavesOf)].map(withoutEnvironment).map(asArgument);
    return scope.walk.runCommand(all, scope, withoutEnvironment(piped ?? NOTHING));
  }

  #joined(parts: Value[]): Value {
    const joined = plain(joinTexts(parts));
    spend(this.#snippet.scope, 'expandedText', joined.text.length + joined.from.length);
    return joined;
  }

  /** A word, or several with commas between them. */
  #list(): Word {
    const items = [this.#word()];
    while (this.#take(/[ \t]{0,20},\s*/y)) items.push(this.#word());
    return items.length > 1 ? listOf(items) : (items[0] ?? NOTHING);
  }

  #word(): Word {
    const start = this.#at;
    const opening = this.#value();
    // `'a'+'b'` is a sum, and `$HOME\.ssh` one path.
    if (opening && this.#sees(/\+/y)) return opening;
    const parts = opening ? [opening] : [];
    if (!opening && this.#take(/\+(?=['"$(\s])/y)) return literal('+');
    for (;;) {
      const bare = this.#take(BARE);
      const part = bare ? literal(bare.replaceAll('`', '')) : this.#sees(/['"$]/y) && this.#value();
      if (!part) break;
      parts.push(part);
    }
    if (this.#at === start && this.#sees(END_OF_COMMAND) === undefined) this.#at++;
    return opening && parts.length === 1 ? opening : { ...this.#joined(parts), bare: !opening };
  }

  /** A string, variable, type or bracket, with the members and calls that follow it. */
  #value(): Value | undefined {
    const start = this.#at;
    let value = this.#primary();
    while (value) {
      spend(this.#snippet.scope, 'expandedText', sizeOf(value));
      const member = this.#take(MEMBER).replace(/^\W+/, '');
      if (!member) break;
      const name = memberName(value.name, member);
      if (this.#take(/\(/y)) {
        const args = this.block(true).flatMap(leavesOf);
        this.#snippet.scope.span = this.#code.text.slice(start, Math.min(this.#at, start + MAX_SPAN));
        value = callByName(name, value, args, this.#snippet);
      } else if (/^(?:content|fullname|path)$/i.test(member)) value = plain(value);
      else value = { ...madeFrom([value]), name };
    }
    return value;
  }

  #primary(): Value | undefined {
    const bracket = this.#take(/[$@]?\(|@?\{/y);
    if (bracket) {
      const values = this.block(true);
      return values.length === 1 && bracket !== '@{' ? { ...(values[0] ?? NOTHING), key: undefined } : listOf(values);
    }
    const type = this.#take(TYPE);
    if (type) return this.#sees(/[$('"]/y) ? this.#primary() : { ...UNKNOWN, name: typeName(type) };
    const quote = this.#take(/@['"](?=\r?\n)|['"]/y);
    if (quote) return this.#string(quote);
    const variable = this.#take(VARIABLE);
    return variable ? this.#variable(variable) : undefined;
  }

  #variable(written: string): Value {
    const name = written.replace(/^\$\{?(?:global:|script:)?|\}$/gi, '').toLowerCase();
    const held = this.#snippet.variables.get(name);
    if (held) return Object.assign(held, { bare: false });
    if (name === 'null') return NOTHING;
    if (name === 'profile') return literal('~/Documents/PowerShell/Microsoft.PowerShell_profile.ps1');
    if (/^env:(?:local)?appdata$/.test(name))
      return literal(`~/AppData/${name.includes('local') ? 'Local' : 'Roaming'}`);
    if (/^env:(?:windir|systemroot)$/.test(name)) return literal('C:/Windows');
    if (/^(?:env:|home$|pwd$)/.test(name))
      return environmentVariable(name.replace('env:', '').toUpperCase(), this.#snippet);
    return name === '__output__' ? madeFrom([this.#code]) : { ...UNKNOWN, name };
  }

  #string(quote: string): Value {
    const mark = quote.slice(-1);
    const closer = quote === mark ? mark : `\n${mark}@`;
    const { text } = this.#code;
    const parts: Value[] = [];
    let run = '';
    while (this.#at < text.length) {
      if (text.startsWith(closer, this.#at)) {
        this.#at += closer.length;
        if (closer !== mark || text[this.#at] !== mark) break;
      } else if (mark === '"' && this.#sees(/\$[\w({]/y)) {
        const inner = this.#primary();
        if (inner) {
          parts.push(literal(run), inner);
          run = '';
          continue;
        }
      } else if (mark === '"' && this.#take(/`n/y)) {
        run += '\n';
        continue;
      } else if (mark === '"') this.#take(/`/y);
      // Past the end, no command would ever be seen to end.
      if (this.#at < text.length) run += text.charAt(this.#at++);
    }
    return this.#joined([...parts, literal(run)]);
  }
}

export function scanPowerShell(code: Text, snippet: Snippet): Value {
  spend(snippet.scope, 'parsedText', code.text.length);
  return madeFrom(new Statements({ ...code, text: code.text.replace(/^\uFEFF/, '') }, snippet).block(false));
}
