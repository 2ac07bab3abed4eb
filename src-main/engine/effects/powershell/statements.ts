import type { SyntaxNode } from '@lezer/common';
import { callByName, environmentVariable, perform } from '../scripts/actions.ts';
import { eachOf, elementOf, joined, quote } from '../scripts/expressions.ts';
import { powerShellParser } from '../scripts/parsers.cjs';
import type { Snippet } from '../scripts/snippet.ts';
import { childrenOf, hasErrors, parseTolerantly } from '../scripts/syntax-tree.ts';
import { leavesOf, listOf, madeFrom, memberName, plain, sizeOf, UNKNOWN, type Value } from '../scripts/values.ts';
import { spend } from '../shell/scope.ts';
import { literal, NOTHING, type Text } from '../shell/text.ts';
import { runCommand, type Word } from './cmdlets.ts';

const ESCAPED_LETTERS: Record<string, string> = { n: '\n', t: '\t', r: '\r' };
const IS_BRACKET = /^(?:Parens|Block|List|Hash)$/;

const typeName = (text: string): string => text.toLowerCase().replace(/^\[(?:system\.)?|\]$/g, '');
const variableName = (text: string): string => text.replace(/^[$@]\{?(?:global:|script:)?|\}$/gi, '').toLowerCase();

/** Walks PowerShell in the order written. Every block runs once, where it stands. */
class PowerShellReader {
  readonly #code: Text;
  readonly #snippet: Snippet;

  constructor(code: Text, snippet: Snippet) {
    this.#code = code;
    this.#snippet = snippet;
  }

  #text(node: SyntaxNode | undefined): string {
    return node ? this.#code.text.slice(node.from, node.to) : '';
  }

  visit(node: SyntaxNode | undefined): Value {
    if (!node) return NOTHING;
    const { scope } = this.#snippet;
    // One level of brackets is four levels of the tree.
    spend(scope, 'depth', 1 / 4);
    const value = this.#evaluate(node, childrenOf(node));
    spend(scope, 'depth', -1 / 4);
    spend(scope, 'expandedText', 1 + sizeOf(value));
    return value;
  }

  #evaluate(node: SyntaxNode, children: SyntaxNode[]): Value {
    const text = (): string => this.#text(node);
    switch (node.name) {
      case 'Name':
      case 'ForEach':
      case 'Bare':
      case 'BareRest':
      case 'Dollar':
      case 'Key':
      case 'Number':
      case 'LeadingNumber':
        return literal(text().replace(/`(.)/g, '$1'));
      case 'Verbatim':
        return literal(
          text().startsWith('@') ? text().replace(/^.*\n|\n?'@$/g, '') : text().slice(1, -1).replaceAll("''", "'"),
        );
      case 'StringText':
      case 'HereText':
        return literal(text().replace(/`([^])|"(")/g, (_, letter = '"') => ESCAPED_LETTERS[letter] ?? letter));
      case 'String':
      case 'HereString':
        return joined(this.#visitAll(children.slice(node.name === 'String' ? 0 : 1)), this.#snippet);
      case 'Variable':
        return this.#variable(variableName(text()));
      case 'Type':
        return { ...UNKNOWN, name: typeName(text()) };
      case 'Access':
        return this.#access(node, children);
      case 'Hash':
        return listOf(this.#visitAll(children));
      case 'Entry':
        return { ...this.#statements(children.slice(2)), key: this.visit(children[0]).text.toLowerCase() };
      case 'Expression':
        return this.#expression(children);
      case 'Assignment':
        return this.#assign(children);
      case 'Pipeline':
        return this.#pipeline(children);
      case 'Word':
        return this.#words(node)[0] ?? NOTHING;
      case 'Command':
        return this.#command(node, undefined);
      default:
        return this.#statements(children);
    }
  }

  #visitAll(nodes: SyntaxNode[]): Value[] {
    return nodes.map((node) => this.visit(node));
  }

  #statements(nodes: SyntaxNode[]): Value {
    const values = this.#visitAll(nodes);
    if (values.length === 0) return NOTHING;
    return values.length === 1 && values[0] ? values[0] : listOf(values.flatMap(leavesOf));
  }

  #assign([target, operator, ...rest]: SyntaxNode[]): Value {
    const { variables } = this.#snippet;
    let value = this.#statements(rest);
    const names = target?.getChildren('Variable').map((each) => variableName(this.#text(each))) ?? [];
    if (names.length === 0) this.visit(target);
    if (operator?.name === 'In' && value.items) value = eachOf(value);
    for (const [at, name] of names.entries()) {
      const own = names.length > 1 ? (value.items?.[at] ?? madeFrom([value])) : value;
      const adds = this.#text(operator).startsWith('+');
      variables.set(name, adds ? this.#operate(this.#variable(name), '+', own) : { ...own });
    }
    return NOTHING;
  }

  #pipeline(nodes: SyntaxNode[]): Value {
    const end = nodes.findIndex(({ name }, at) => at > 0 && name === 'Command');
    const [first, ...redirections] = end < 0 ? nodes : nodes.slice(0, end);
    let value = this.visit(first);
    if (first && redirections.length > 0) {
      quote(this.#code.text, first.from, redirections.at(-1)?.to ?? first.to, this.#snippet);
      this.#redirect(this.#arguments(redirections).files, value);
    }
    for (const node of end < 0 ? [] : nodes.slice(end)) {
      this.#snippet.variables.set('_', value);
      value = node.name === 'Command' ? this.#command(node, value) : this.visit(node);
    }
    return value;
  }

  #command(node: SyntaxNode, piped: Value | undefined): Value {
    spend(this.#snippet.scope, 'commands', 1);
    const { words, files } = this.#arguments(childrenOf(node));
    quote(this.#code.text, node.from, node.to, this.#snippet);
    // The block of `& { … }` has already run, and what it printed is no program's name.
    const runsBlock = node.getChild('Word')?.firstChild?.name === 'Block';
    const value = runsBlock ? madeFrom(words) : runCommand(words, piped, this.#snippet);
    this.#redirect(files, value);
    return value;
  }

  #redirect(files: Value[], content: Value): void {
    for (const { key, ...file } of files) perform(key === 'append' ? key : 'write', [file, content], this.#snippet);
  }

  /** A command's words, in which `a, b` is one list, and the files that its output goes to. */
  #arguments(nodes: SyntaxNode[]): { words: Word[]; files: Value[] } {
    const words: Word[] = [];
    const files: Value[] = [];
    for (const [at, node] of nodes.entries()) {
      const before = nodes[at - 1];
      if (node.type.isError) this.visit(node);
      if (node.name !== 'Word') continue;
      const [word = NOTHING, ...more] = this.#words(node);
      if (before?.name === 'Redirect')
        files.push({ ...word, key: this.#text(before).includes('>>') ? 'append' : 'write' });
      else if (before?.name === 'Comma') words.push(listOf([...leavesOf(words.pop() ?? NOTHING), word]));
      else words.push(word);
      for (const each of more) words.push(each);
    }
    return { words, files };
  }

  /** A bracket starts an argument of its own, as in `iex(…)`. Any other parts that touch are one argument. */
  #words(word: SyntaxNode): Word[] {
    const splatted = /^@\w+$/.test(this.#text(word)) && this.#snippet.variables.get(variableName(this.#text(word)));
    if (splatted)
      return leavesOf(splatted).flatMap(({ key, ...value }) =>
        key ? [{ ...literal(`-${key}`), bare: true }, value] : value,
      );
    const groups: SyntaxNode[][] = [];
    for (const part of childrenOf(word)) {
      const last = groups.at(-1);
      const head = part.name === 'Access' ? part.firstChild : part;
      // A word that starts with a quote ends at the closing one.
      const isClosed = last?.length === 1 && last[0]?.name === 'String';
      if (last && !isClosed && !IS_BRACKET.test(head?.name ?? '')) last.push(part);
      else groups.push([part]);
    }
    return groups.map((parts): Word => {
      const bare = /^(?:Name|Bare|ForEach)$/.test(parts[0]?.name ?? '');
      if (parts.length === 1) return { ...this.visit(parts[0]), bare };
      return {
        ...joined(
          parts.map((part, at) => this.#part(part, at)),
          this.#snippet,
        ),
        bare,
      };
    });
  }

  /** In `dist\$name.zip`, `.zip` is text and no property. */
  #part(node: SyntaxNode, at: number): Value {
    const head = at > 0 && node.name === 'Access' && !node.getChild('Call') ? node.firstChild : undefined;
    if (!head) return this.visit(node);
    return joined([this.visit(head), literal(this.#code.text.slice(head.to, node.to))], this.#snippet);
  }

  /** Commas bind first. The other operators are applied from left to right, and a type before a value is a cast. */
  #expression(nodes: SyntaxNode[]): Value {
    const terms: { operator: string; values: Value[] }[] = [];
    let operator = '';
    for (const [at, node] of nodes.entries()) {
      const next = nodes[at + 1]?.name ?? 'Operator';
      if (/^(?:Operator|Unary|Comma)$/.test(node.name)) operator = this.#text(node).trim().toLowerCase();
      else if (node.name !== 'Type' || /^(?:Operator|Comma)$/.test(next)) {
        const value = this.visit(node);
        if (operator === ',' && terms.length > 0) terms.at(-1)?.values.push(value);
        else terms.push({ operator, values: [value] });
        operator = '';
      }
    }
    let result: Value | undefined;
    for (const { operator, values } of terms) {
      const value = values.length === 1 && values[0] ? values[0] : listOf(values);
      if (result) result = this.#operate(result, operator, value);
      else result = operator === '-join' ? this.#operate(value, operator, NOTHING) : value;
    }
    return result ?? NOTHING;
  }

  #operate(left: Value, operator: string, right: Value): Value {
    const snippet = this.#snippet;
    if (operator === '+')
      return left.items && !left.each ? listOf([...left.items, ...leavesOf(right)]) : joined([left, right], snippet);
    if (operator === '-join')
      return joined(
        leavesOf(left)
          .flatMap((item) => [right, item])
          .slice(1),
        snippet,
      );
    if (operator !== '-f') return madeFrom([left, right]);
    const pieces = left.text.split(/\{(\d{1,3})\}/);
    return joined(
      pieces.map((text, at) => (at % 2 ? (leavesOf(right)[Number(text)] ?? UNKNOWN) : { ...plain(left), text })),
      snippet,
    );
  }

  #access(node: SyntaxNode, [first, ...steps]: SyntaxNode[]): Value {
    const snippet = this.#snippet;
    let value = this.visit(first);
    for (const step of steps) {
      const [head, ...inside] = childrenOf(step);
      const member = this.#text(step.name === 'Call' ? head : step).replace(/^\W+|\($/g, '');
      if (step.name === 'Call') {
        const args = inside.length > 0 ? leavesOf(this.#statements(inside)) : [];
        quote(this.#code.text, node.from, step.to, snippet);
        value = callByName(memberName(value.name, member), value, args, snippet);
      } else if (step.name !== 'Member') value = elementOf(value, this.#statements(childrenOf(step)), snippet);
      else if (/^(?:content|fullname|path)$/i.test(member)) value = plain(value);
      else value = { ...madeFrom([value]), name: memberName(value.name, member) };
    }
    return value;
  }

  #variable(name: string): Value {
    const held = this.#snippet.variables.get(name);
    if (held) return held;
    if (name === 'null') return NOTHING;
    if (name === 'input') return madeFrom([this.#snippet.input]);
    if (name === 'psitem') return this.#variable('_');
    if (name === 'profile') return literal('~/Documents/PowerShell/Microsoft.PowerShell_profile.ps1');
    if (/^env:(?:local)?appdata$/.test(name))
      return literal(`~/AppData/${name.includes('local') ? 'Local' : 'Roaming'}`);
    if (/^env:(?:windir|systemroot)$/.test(name)) return literal('C:/Windows');
    if (/^(?:env:|home$|pwd$)/.test(name)) return environmentVariable(name.replace('env:', ''), this.#snippet);
    return name === '__output__' ? madeFrom([this.#code]) : { ...UNKNOWN, name };
  }
}

/** PowerShell takes typographic quotes, dashes and spaces for the plain ones. */
export function plainPowerShell(source: string): string {
  return source
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201e]/g, '"')
    .replace(/[\u2013-\u2015]/g, '-')
    .replace(/[^\S\n\t]/g, ' ');
}

/** The grammar is written in lower case. Other letters stay, since lowering one may change the text's length. */
export const inLowerCase = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

export function readPowerShell(code: Text, snippet: Snippet): Value {
  const text = plainPowerShell(code.text);
  const tree = parseTolerantly(powerShellParser(), inLowerCase(text));
  snippet.hasSyntaxError ||= hasErrors(tree);
  return madeFrom([new PowerShellReader({ ...code, text }, snippet).visit(tree.topNode)]);
}
