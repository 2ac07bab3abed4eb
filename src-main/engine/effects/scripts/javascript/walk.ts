// Follows a script without running it. Every branch is taken, and a loop over a known list is unrolled.
import type { AnyNode, AssignmentExpression, CallExpression, ImportDeclaration, NewExpression } from 'acorn';
import type { ForOfStatement, MemberExpression, ObjectExpression } from 'acorn';
import type { Pattern, Program, Property, AssignmentProperty } from 'acorn';
import { applyCall } from './calls.ts';
import { childrenOf, declaredBy } from './names.ts';
import type { Runtime, ScriptState } from './state.ts';
import { add, type Closure, concatenate, keyOf, known, type Scope } from './values.ts';
import { UNKNOWN, type Value } from './values.ts';

const TRUSTED_GLOBAL = /^(?:text|image|notify|console|JSON|String|Promise|Object|Array)(?:\.|$)/;

const inside = (outer: Scope): Scope => ({ names: new Map(), outer });

export class ScriptWalk {
  readonly #state: ScriptState;
  readonly #running = new Set<Closure['node']>();
  /** Every function that has been seen, by its code. */
  readonly #functions = new Map<Closure['node'], Closure>();
  readonly #walked = new Set<Closure['node']>();
  readonly #results = new Map<Closure, Value>();
  /** What the innermost function has returned so far. */
  #returned: Value[] = [];

  constructor(state: ScriptState) {
    this.#state = state;
  }

  run(program: Program): void {
    this.#block(program.body, { names: new Map() });
    // These run last, when every name that they close over has its value.
    for (const closure of this.#state.looseFunctions) this.#state.escape(this.#enter(closure, undefined));
    // A runtime may call an export or a method that the script itself never does.
    if (!this.#state.runtime) return;
    for (const [node, closure] of this.#functions) if (!this.#walked.has(node)) this.#enter(closure, undefined);
  }

  #closure(node: Closure['node'], scope: Scope): Closure {
    const closure: Closure = { is: 'function', node, scope };
    this.#functions.set(node, closure);
    return closure;
  }

  #block(body: AnyNode[], outer: Scope): Value {
    const scope = inside(outer);
    for (const node of body) {
      const hoisted: Value | undefined = node.type === 'FunctionDeclaration' ? this.#closure(node, scope) : undefined;
      for (const name of declaredBy(node)) scope.names.set(name, hoisted);
    }
    for (const node of body) this.#visit(node, scope);
    return UNKNOWN;
  }

  #visit(node: AnyNode, scope: Scope): Value {
    const state = this.#state;
    const visit = (child: AnyNode): Value => this.#visit(child, scope);
    state.tick();
    const inRuntime = state.runtime && this.#visitInRuntime(node, scope, state.runtime);
    if (inRuntime) return inRuntime;
    switch (node.type) {
      case 'Literal':
        return node.value instanceof RegExp || typeof node.value === 'bigint' ? UNKNOWN : known(node.value);
      case 'Identifier':
        return state.lookUp(node.name, scope);
      case 'TemplateLiteral':
        return this.#template(node, 'cooked', scope);
      case 'TaggedTemplateExpression': {
        const tag = visit(node.tag);
        if (tag.is === 'global' && tag.name === 'String.raw') return this.#template(node.quasi, 'raw', scope);
        return this.#state.escapeAll([tag, ...node.quasi.expressions.map(visit)]);
      }
      case 'BinaryExpression': {
        const [left, right] = [this.#state.asPrimitive(visit(node.left)), this.#state.asPrimitive(visit(node.right))];
        return node.operator === '+' ? add(left, right) : UNKNOWN;
      }
      case 'UnaryExpression':
      case 'UpdateExpression':
        if (node.operator === 'delete' || node.type === 'UpdateExpression') return this.#change(node.argument, scope);
        if (node.operator === 'typeof' || node.operator === '!') visit(node.argument);
        else state.escape(visit(node.argument));
        return UNKNOWN;
      case 'AssignmentExpression':
        this.#change(node.left, scope);
        return state.escape(visit(node.right));
      case 'ArrayExpression':
        return state.made({ is: 'list', node, ...this.#list(node.elements, scope) });
      case 'ObjectExpression':
        return this.#object(node, scope);
      case 'MemberExpression':
        return state.fieldOf(visit(node.object), this.#key(node, scope));
      case 'AwaitExpression':
        return this.#awaited(visit(node.argument));
      case 'ChainExpression':
      case 'ExpressionStatement':
        return visit(node.expression);
      case 'CallExpression':
        return this.#call(node, scope);
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
        return this.#closure(node, scope);
      case 'FunctionDeclaration':
        if (!node.id || !scope.names.get(node.id.name)) state.escape({ is: 'function', node, scope });
        return UNKNOWN;
      case 'VariableDeclaration':
        for (const { id, init } of node.declarations) this.#bind(id, init ? visit(init) : known(undefined), scope);
        return UNKNOWN;
      case 'BlockStatement':
        return this.#block(node.body, scope);
      case 'ReturnStatement':
        this.#returned.push(node.argument ? visit(node.argument) : known(undefined));
        return UNKNOWN;
      case 'ForOfStatement':
        return this.#loop(node, scope);
      case 'SwitchStatement':
        visit(node.discriminant);
        return this.#block(
          node.cases.flatMap(({ test, consequent }) => (test ? [test, ...consequent] : consequent)),
          scope,
        );
      case 'CatchClause': {
        const caught = inside(scope);
        if (node.param) this.#bind(node.param, UNKNOWN, caught);
        return this.#visit(node.body, caught);
      }
      case 'ClassDeclaration':
      case 'ImportExpression':
      case 'ImportDeclaration':
        state.problem ??= `the script has ${node.type === 'ClassDeclaration' ? 'a class' : 'an import'}`;
        break;
      default:
    }
    const own = inside(scope);
    return this.#state.escapeAll(childrenOf(node).map((child) => this.#visit(child, own)));
  }

  /** What is followed only with a runtime. For a script of tool calls, these make the values in them unknown. */
  #visitInRuntime(node: AnyNode, scope: Scope, runtime: Runtime): Value | undefined {
    const visit = (child: AnyNode): Value => this.#visit(child, scope);
    switch (node.type) {
      case 'AssignmentExpression':
        return this.#assign(node, scope);
      case 'NewExpression':
        return this.#call(node, scope);
      case 'ImportDeclaration':
        return this.#import(node, scope, runtime);
      case 'ImportExpression':
        return runtime.module(keyOf(visit(node.source)) ?? '');
      case 'ExportNamedDeclaration':
        return node.declaration ? visit(node.declaration) : UNKNOWN;
      case 'LogicalExpression':
        return node.operator === '&&' ? undefined : runtime.either(visit(node.left), visit(node.right));
      case 'ConditionalExpression':
        visit(node.test);
        return runtime.either(visit(node.consequent), visit(node.alternate));
      case 'SequenceExpression':
        return node.expressions.map(visit).at(-1);
      default: {
        // TypeScript's `value as Type` and `value!` are the value.
        const inner = /^TS(?:As|Satisfies|NonNull)Expression$/.test(node.type) ? childrenOf(node)[0] : undefined;
        return inner && visit(inner);
      }
    }
  }

  #assign({ left, operator, right }: AssignmentExpression, scope: Scope): Value {
    const state = this.#state;
    const given = this.#visit(right, scope);
    const value = operator === '+=' ? add(this.#visit(left, scope), state.asPrimitive(given)) : given;
    if (left.type === 'Identifier') state.assign(left.name, value, scope);
    else if (left.type !== 'MemberExpression') this.#bind(left, value, scope);
    else {
      const [owner, key] = [this.#visit(left.object, scope), keyOf(this.#key(left, scope))];
      // A list or an object could hold its owner, and the walk cannot follow a circle.
      const kept = value.is === 'list' || value.is === 'object' ? state.escape(value) : value;
      if (owner.is === 'object' && key !== undefined) owner.fields.set(key, kept);
    }
    return value;
  }

  #import({ source, specifiers }: ImportDeclaration, scope: Scope, runtime: Runtime): Value {
    const module = runtime.module(String(source.value));
    for (const each of specifiers) {
      const name = each.type === 'ImportSpecifier' && each.imported.type === 'Identifier' && each.imported.name;
      this.#bind(each.local, name ? this.#state.fieldOf(module, known(name)) : module, scope);
    }
    return UNKNOWN;
  }

  /** Awaiting an object can call its method. */
  #awaited(value: Value): Value {
    return value.is === 'object' && value.fields.has('then') ? this.#state.escape(value) : value;
  }

  #template(
    { quasis, expressions }: AnyNode & { type: 'TemplateLiteral' },
    form: 'raw' | 'cooked',
    scope: Scope,
  ): Value {
    const values = expressions.map((each) => this.#state.asPrimitive(this.#visit(each, scope)));
    return concatenate(quasis.flatMap(({ value }, at) => [known(value[form]), values[at] ?? known('')]));
  }

  #key(node: MemberExpression | Property | AssignmentProperty, scope: Scope): Value {
    const key = node.type === 'Property' ? node.key : node.property;
    return !node.computed && key.type === 'Identifier'
      ? known(key.name)
      : this.#state.asPrimitive(this.#visit(key, scope));
  }

  #change(target: AnyNode, scope: Scope): Value {
    if (target.type === 'Identifier') return UNKNOWN;
    if (target.type !== 'MemberExpression') return this.#state.escape(this.#visit(target, scope));
    const owner = this.#visit(target.object, scope);
    if (owner.is === 'global' && TRUSTED_GLOBAL.test(owner.name))
      this.#state.problem ??= 'the script changes a built-in';
    this.#key(target, scope);
    return this.#state.escape(owner);
  }

  #list(elements: (AnyNode | null)[], scope: Scope): { items: Value[]; isOpen: boolean } {
    let isOpen = false;
    const items = elements.flatMap((element) => {
      if (element?.type !== 'SpreadElement') return element ? this.#visit(element, scope) : known(undefined);
      const spread = this.#visit(element.argument, scope);
      isOpen ||= spread.is !== 'list' || spread.isOpen;
      const inner = spread.is === 'list' ? spread.items : [this.#state.escape(spread)];
      inner.forEach(this.#state.tick);
      return inner;
    });
    return { items, isOpen };
  }

  #object(node: ObjectExpression, scope: Scope): Value {
    const fields = new Map<string, Value>();
    let isOpen = false;
    for (const property of node.properties) {
      const isSpread = property.type === 'SpreadElement';
      const key = isSpread ? undefined : keyOf(this.#key(property, scope));
      const value = this.#visit(isSpread ? property.argument : property.value, scope);
      if (isSpread && value.is === 'object') {
        for (const [name, inner] of value.fields) fields.set(name, inner);
        isOpen ||= value.isOpen;
      } else if (!isSpread && key !== undefined && key !== '__proto__' && property.kind === 'init') {
        fields.set(key, value);
      } else {
        this.#state.escape(value);
        isOpen = true;
      }
    }
    return this.#state.made({ is: 'object', node, fields, isOpen });
  }

  #bind(pattern: Pattern | null, value: Value, scope: Scope): void {
    const state = this.#state;
    if (pattern?.type === 'Identifier') state.declare(pattern.name, value, scope);
    else if (pattern?.type === 'RestElement') this.#bind(pattern.argument, state.escape(value), scope);
    else if (pattern?.type === 'AssignmentPattern') {
      const fallback = this.#visit(pattern.right, scope);
      if (value.is !== 'known') state.escape(fallback);
      this.#bind(pattern.left, value.is === 'known' && value.value === undefined ? fallback : value, scope);
    } else if (pattern?.type === 'ArrayPattern') {
      pattern.elements.forEach((element, at) => {
        const isWhole = element?.type === 'RestElement';
        const isList = value.is === 'list';
        this.#bind(element, isWhole || !isList ? state.escape(value) : state.fieldOf(value, known(at)), scope);
      });
    } else if (pattern?.type === 'ObjectPattern') {
      for (const each of pattern.properties) {
        if (each.type === 'RestElement') this.#bind(each, value, scope);
        else this.#bind(each.value, state.fieldOf(value, this.#key(each, scope)), scope);
      }
    }
  }

  #loop({ left, right, body }: ForOfStatement, outer: Scope): Value {
    for (const item of this.#state.turnsOf(this.#visit(right, outer))) {
      const scope = inside(outer);
      if (left.type === 'VariableDeclaration') this.#bind(left.declarations[0]?.id ?? null, item, scope);
      else this.#state.escapeAll([item, this.#change(left, scope)]);
      this.#visit(body, scope);
    }
    return UNKNOWN;
  }

  #call(node: CallExpression | NewExpression, scope: Scope): Value {
    const { callee } = node;
    const isMethod = callee.type === 'MemberExpression';
    const owner = this.#visit(isMethod ? callee.object : callee, scope);
    const method = isMethod ? this.#key(callee, scope) : undefined;
    const given = this.#list(node.arguments, scope);
    const enter = (closure: Closure, args: Value[] | undefined): Value => this.#enter(closure, args);
    return applyCall({ node, owner, method, args: given.items, hasMoreArgs: given.isOpen }, this.#state, enter);
  }

  /** Without `args`, the function is called with anything. */
  #enter(closure: Closure, args: Value[] | undefined): Value {
    const { node } = closure;
    if (this.#running.has(node)) return this.#state.escapeAll([closure, ...(args ?? [])]);
    const { runtime } = this.#state;
    const earlier = this.#results.get(closure);
    if (runtime && earlier && !args?.some((each) => runtime.isInformative(each))) return earlier;
    this.#walked.add(node);
    const scope = inside(closure.scope);
    if (node.id) scope.names.set(node.id.name, closure);
    node.params.forEach((param, at) => {
      if (param.type === 'RestElement') this.#bind(param, this.#state.escapeAll(args?.slice(at) ?? []), scope);
      else this.#bind(param, args ? (args[at] ?? known(undefined)) : UNKNOWN, scope);
    });
    const outer = this.#returned;
    const returned: Value[] = (this.#returned = []);
    this.#running.add(node);
    const value = this.#visit(node.body, scope);
    this.#running.delete(node);
    this.#returned = outer;
    if (node.body.type !== 'BlockStatement') returned.push(value);
    const [only] = returned;
    const result = only && returned.length === 1 && !node.generator ? only : this.#state.escapeAll(returned);
    this.#results.set(closure, result);
    return result;
  }
}
