import type { SyntaxNode } from '@lezer/common';
import { spend } from '../shell/scope.ts';
import { literal, NOTHING, type Text } from '../shell/text.ts';
import { callByName } from './actions.ts';
import {
  eachOf,
  eitherOf,
  elementOf,
  filled,
  isInformative,
  joined,
  memberOf,
  named,
  quote,
  stringIn,
  unescaped,
} from './expressions.ts';
import { pythonParser } from './parsers.cjs';
import type { Snippet } from './snippet.ts';
import { childrenOf, hasErrors, parseIfValid, parseTolerantly } from './syntax-tree.ts';
import { joinPath, leavesOf, listOf, madeFrom, sizeOf, UNKNOWN, type Value } from './values.ts';

const STRING_START = /^([a-z]*)('''|"""|'|")/i;
/** What the shell left of a variable or a substitution whose value is not known. */
const SHELL_VALUE = /\$(?:\{\w+\}|\w+)/g;
/** The grammar wants a value after `yield`. */
const BARE_YIELD = /\byield(?=[ \t]*(?:[\r\n#);]|$))/g;
const IS_EXPRESSION = /^(?:VariableName|Number|Boolean|None|\w*String|\w+Expression)$/;

interface PythonFunction {
  node: SyntaxNode;
  isRunning?: boolean;
  /** What it returned when it was last walked. */
  result?: Value;
}

/** Walks Python in the order written. Every branch runs, a loop runs once, and a function runs where it is called. */
class PythonReader {
  readonly #code: Text;
  readonly #snippet: Snippet;
  readonly #functions = new Map<string, PythonFunction>();
  readonly #defined: PythonFunction[] = [];
  /** The modules of `from … import *`. */
  readonly #starred: string[] = [];
  /** What the innermost function has returned so far. */
  #returned: Value[] = [];

  constructor(code: Text, snippet: Snippet) {
    this.#code = code;
    this.#snippet = snippet;
  }

  read(script: SyntaxNode): Value {
    const value = this.#visit(script);
    // A function that the script never calls by its name may be a method or a callback.
    for (const defined of this.#defined) if (!defined.result) this.#enter(defined, []);
    return value;
  }

  #text(node: SyntaxNode | null | undefined): string {
    return node ? this.#code.text.slice(node.from, node.to) : '';
  }

  #visit(node: SyntaxNode | null | undefined): Value {
    if (!node) return UNKNOWN;
    const { scope } = this.#snippet;
    // A long sum, a chain of methods or a row of brackets is a deep tree and no deep code, so a node counts a little.
    spend(scope, 'depth', 1 / 8);
    const value = this.#evaluate(node, childrenOf(node));
    spend(scope, 'depth', -1 / 8);
    spend(scope, 'expandedText', 1 + sizeOf(value));
    return value;
  }

  #evaluate(node: SyntaxNode, children: SyntaxNode[]): Value {
    const snippet = this.#snippet;
    const [first, second, third] = children;
    switch (node.name) {
      case 'VariableName':
        return this.#variable(this.#text(node));
      case 'Number':
        return literal(this.#text(node));
      case 'String':
      case 'FormatString':
        return this.#string(node);
      case 'ContinuedString':
        return joined(this.#items(children), snippet);
      case 'ParenthesizedExpression':
      case 'ExpressionStatement':
      case 'AwaitExpression':
        return this.#single(children);
      case 'ArrayExpression':
      case 'TupleExpression':
      case 'SetExpression':
      case 'DictionaryExpression':
        return listOf(this.#items(children));
      case 'ArrayComprehensionExpression':
      case 'SetComprehensionExpression':
      case 'DictionaryComprehensionExpression':
      case 'ComprehensionExpression':
        return madeFrom(this.#items(children));
      case 'MemberExpression':
        return this.#member(this.#visit(first), children);
      case 'CallExpression':
        return this.#call(node, first, second);
      case 'BinaryExpression':
        return this.#binary(this.#visit(first), this.#text(second), this.#visit(children.at(-1)));
      case 'ConditionalExpression':
        this.#visit(third);
        return eitherOf(this.#visit(first), this.#visit(children.at(-1)));
      case 'AssignStatement':
      case 'NamedExpression':
        return this.#assign(children);
      case 'UpdateStatement':
        return this.#bind(first, this.#binary(this.#visit(first), this.#text(second).slice(0, -1), this.#visit(third)));
      case 'ForStatement':
        this.#bindLoops(children);
        return madeFrom(node.getChildren('Body').map((body) => this.#visit(body)));
      case 'WithStatement':
        return this.#with(children);
      case 'ImportStatement':
        return this.#import(children);
      case 'FunctionDefinition':
        return this.#define(node);
      case 'ReturnStatement':
        this.#returned.push(this.#single(children));
        return NOTHING;
      default:
        return madeFrom(children.map((child) => this.#visit(child)));
    }
  }

  #variable(name: string): Value {
    if (name.startsWith('$')) return madeFrom([this.#code]);
    const held = this.#snippet.variables.get(name);
    if (held) return held;
    const starred = this.#starred.map((module) => `${module}.${name.toLowerCase()}`);
    return named(starred.find((each) => this.#snippet.language.calls.has(each)) ?? name.toLowerCase(), this.#snippet);
  }

  #string(node: SyntaxNode): Value {
    const [opening = '', prefix = '', closing = ''] = STRING_START.exec(this.#text(node)) ?? [];
    const piece = (from: number, to: number): Value => {
      const written = this.#code.text.slice(from, to);
      const text = node.name === 'FormatString' ? written.replace(/([{}])\1/g, '$1') : written;
      return stringIn(this.#code, /r/i.test(prefix) ? text : unescaped(text));
    };
    const parts: Value[] = [];
    let at = node.from + opening.length;
    for (const hole of node.getChildren('FormatReplacement')) {
      parts.push(piece(at, hole.from), this.#single(childrenOf(hole)));
      at = hole.to;
    }
    return joined([...parts, piece(at, node.to - closing.length)], this.#snippet);
  }

  /** The values in a row of nodes, such as arguments or a list. `name=value` and `'name': value` have a key. */
  #items(nodes: SyntaxNode[]): Value[] {
    const loop = nodes.findIndex(({ name }) => name === 'for');
    if (loop >= 0) {
      this.#bindLoops(nodes);
      return [madeFrom(this.#items(nodes.slice(0, loop)))];
    }
    const items: Value[] = [];
    let key: string | undefined;
    for (const [at, node] of nodes.entries()) {
      const [before, after] = [nodes[at - 1]?.name, nodes[at + 1]?.name];
      if (after === 'AssignOp') key = this.#text(node);
      else if (!IS_EXPRESSION.test(node.name)) this.#visit(node);
      else if (after === ':') key = this.#visit(node).text;
      else {
        const value = this.#visit(node);
        if (before === '*' || before === '**') for (const item of leavesOf(value)) items.push(item);
        else items.push(key === undefined ? value : { ...value, key: key.toLowerCase() });
        key = undefined;
      }
    }
    return items;
  }

  #single(nodes: SyntaxNode[]): Value {
    const items = this.#items(nodes);
    return items.length === 1 && items[0] ? items[0] : listOf(items);
  }

  /** Gives each `for NAMES in VALUES` among the nodes its variables, and walks the conditions after it. */
  #bindLoops(nodes: SyntaxNode[]): void {
    let names: SyntaxNode[] | undefined;
    for (const [at, node] of nodes.entries()) {
      const before = nodes[at - 1]?.name;
      if (node.name === 'for') names = [];
      else if (before === 'if') this.#visit(node);
      else if (before === 'in' && names) {
        const end = nodes[at + 1]?.name === ',' ? nodes.findIndex(({ name }) => name === 'Body') : at + 1;
        const all = this.#single(nodes.slice(at, end));
        for (const name of names) this.#bind(name, names.length === 1 ? eachOf(all) : madeFrom([all]));
        names = undefined;
      } else if (IS_EXPRESSION.test(node.name)) names?.push(node);
    }
  }

  #member(owner: Value, [, mark, name]: SyntaxNode[]): Value {
    if (mark?.name === '.') return memberOf(owner, this.#text(name), this.#snippet);
    const inside = mark ? childrenOf(mark) : [];
    const index = this.#single(inside);
    return elementOf(owner, inside.some((each) => each.name === ':') ? UNKNOWN : index, this.#snippet);
  }

  #binary(left: Value, operator: string, right: Value): Value {
    const snippet = this.#snippet;
    if (operator === '+' && !left.each && left.items) return listOf([...left.items, ...leavesOf(right)]);
    if (operator === '+') return joined([left, right], snippet);
    if (operator === '/') return joined([joinPath([left, right])], snippet);
    if (operator === '%') return filled(left, /%[sdr]/, leavesOf(right), snippet);
    return operator === 'or' ? eitherOf(left, right) : madeFrom([left, right]);
  }

  #call(node: SyntaxNode, target: SyntaxNode | undefined, list: SyntaxNode | undefined): Value {
    const snippet = this.#snippet;
    const parts = target?.name === 'MemberExpression' ? childrenOf(target) : undefined;
    const receiver = parts && this.#visit(parts[0]);
    const callee = receiver ? this.#member(receiver, parts) : this.#visit(target);
    const args = list ? this.#items(childrenOf(list)) : [];
    const [first = UNKNOWN, second = UNKNOWN] = args;
    const own = this.#functions.get(this.#text(target));
    // A definition in a dead branch hides nothing, so a name that the table knows is always called as that too.
    const result = own && this.#enter(own, args);
    if (result && !snippet.language.calls.has(callee.name ?? '')) return result;
    if (callee.name === 'getattr') return elementOf(first, second, snippet);
    if (receiver && callee.name === '?.format') return filled(receiver, /\{\w{0,40}\}/, args, snippet);
    if (receiver?.exact && callee.name === '?.join' && first.items) {
      return joined(first.items.flatMap((item) => [receiver, item]).slice(1), snippet);
    }
    quote(this.#code.text, node.from, node.to, snippet);
    return callByName(callee.name ?? '?', receiver, args, snippet);
  }

  #assign(nodes: SyntaxNode[]): Value {
    const last = nodes.findLastIndex(({ name }) => name === 'AssignOp');
    if (last < 0) return NOTHING;
    const value = this.#single(nodes.slice(last + 1));
    const targets = nodes.slice(0, last).filter(({ name }) => IS_EXPRESSION.test(name));
    const unpacks = nodes.slice(0, last).some(({ name }) => name === ',');
    targets.forEach((target, at) => this.#bind(target, unpacks ? (value.items?.[at] ?? madeFrom([value])) : value));
    return value;
  }

  #bind(target: SyntaxNode | undefined, value: Value): Value {
    if (target?.name === 'VariableName') this.#snippet.variables.set(this.#text(target), { ...value, key: undefined });
    else if (target?.name === 'MemberExpression') this.#visit(target);
    else if (target) for (const inner of childrenOf(target)) this.#bind(inner, madeFrom([value]));
    return value;
  }

  #with(nodes: SyntaxNode[]): Value {
    let value = UNKNOWN;
    for (const [at, node] of nodes.entries()) {
      if (nodes[at - 1]?.name === 'as') this.#bind(node, value);
      else if (node.name !== 'as') value = this.#visit(node);
    }
    return NOTHING;
  }

  #import(nodes: SyntaxNode[]): Value {
    const words = nodes.filter(({ name }) => !/^(?:[()]|Comment)$/.test(name)).map((node) => this.#text(node));
    const at = words.indexOf('import');
    const module = words.slice(1, at).join('').toLowerCase();
    for (const item of words
      .slice(at + 1)
      .join(' ')
      .replaceAll(' . ', '.')
      .split(' , ')) {
      const [name = '', local = name] = item.replace(/ ,$/, '').split(' as ');
      const whole = (module ? `${module}.${name}` : name).toLowerCase();
      if (name === '*') this.#starred.push(module);
      else this.#snippet.variables.set(local, named(whole, this.#snippet));
    }
    return NOTHING;
  }

  #define(node: SyntaxNode): Value {
    const defined: PythonFunction = { node };
    this.#defined.push(defined);
    const name = this.#text(node.getChild('VariableName'));
    const earlier = this.#functions.get(name);
    // Either definition may be the one in force, so the earlier one is walked before it is forgotten.
    if (earlier && !earlier.result) this.#enter(earlier, []);
    this.#functions.set(name, defined);
    return NOTHING;
  }

  #enter(called: PythonFunction, args: Value[]): Value {
    if (called.isRunning) return madeFrom(args);
    if (called.result && !args.some(isInformative)) return called.result;
    const { variables } = this.#snippet;
    const list = childrenOf(called.node.getChild('ParamList') ?? called.node);
    const positional = args.filter(({ key }) => !key);
    const outer = new Map<string, Value | undefined>();
    for (const [at, node] of list.entries()) {
      if (node.name !== 'VariableName' || list[at - 1]?.name === 'AssignOp') continue;
      const name = this.#text(node);
      const mark = list[at + 1]?.name === 'TypeDef' ? at + 2 : at + 1;
      const fallback = list[mark]?.name === 'AssignOp' ? this.#visit(list[mark + 1]) : UNKNOWN;
      const given = list[at - 1]?.name === '*' ? listOf(positional.splice(0)) : positional.shift();
      outer.set(name, variables.get(name));
      this.#bind(node, given ?? args.find(({ key }) => key === name.toLowerCase()) ?? fallback);
    }
    const returnedOutside = this.#returned;
    const returned: Value[] = (this.#returned = []);
    called.isRunning = true;
    this.#visit(called.node.getChild('Body'));
    called.isRunning = false;
    this.#returned = returnedOutside;
    for (const [name, value] of outer) variables.set(name, value ?? named(name.toLowerCase(), this.#snippet));
    called.result = madeFrom(returned);
    return returned.length === 1 && returned[0] ? returned[0] : called.result;
  }
}

/** Puts a name where the grammar would stumble. The names keep the length, so that the tree's positions hold for the code as it was given. */
function withStandIns(source: string): string {
  const asName = (found: string): string => '_'.repeat(found.length);
  return source.replace(SHELL_VALUE, asName).replace(BARE_YIELD, asName);
}

export const isPython = (source: string): boolean => parseIfValid(pythonParser(), withStandIns(source)) !== undefined;

export function readPython(code: Text, snippet: Snippet): Value {
  const tree = parseTolerantly(pythonParser(), withStandIns(code.text));
  snippet.hasSyntaxError ||= hasErrors(tree);
  return new PythonReader(code, snippet).read(tree.topNode);
}
