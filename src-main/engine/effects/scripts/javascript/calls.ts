// What a call in a script does: to a tool, to one of the script's own functions, to a built-in, or into the runtime.
import type { AnyNode } from 'acorn';
import type { Runtime, ScriptState } from './state.ts';
import { type Closure, concatenate, contentsOf, derivedFrom, keyOf, known, UNKNOWN, type Value } from './values.ts';

/** These change no argument and keep none. */
const ONLY_READS = new Set(['text', 'image', 'notify', 'console.log', 'JSON.stringify', 'String']);

interface CallSite {
  node: AnyNode;
  /** What is called or, with `method`, what it is a method of. */
  owner: Value;
  method: Value | undefined;
  args: Value[];
  /** An unknown list is spread into the arguments. */
  hasMoreArgs: boolean;
}

type Enter = (closure: Closure, args: Value[] | undefined) => Value;

/** Whether reading the value could run code or reach a tool, as through `toJSON` or a replacer. */
function holdsCode(value: Value, state: ScriptState): boolean {
  state.tick();
  return value.is === 'function' || value.is === 'tool' || contentsOf(value).some((each) => holdsCode(each, state));
}

function callOnList({ node, owner, method, args }: CallSite, state: ScriptState, enter: Enter): Value {
  const name = method && keyOf(method);
  const [first] = args;
  if (name === 'join') {
    const parts = state.turnsOf(owner).flatMap((item) => [first ?? known(','), item]);
    const isBlank = (part: Value): boolean => part.is === 'known' && (part.value ?? null) === null;
    return concatenate(parts.slice(1).map((part) => (isBlank(part) ? UNKNOWN : state.asPrimitive(part))));
  }
  if (name === 'push' && state.runtime && owner.is === 'list') {
    for (const each of args) owner.items.push(each.is === 'list' || each.is === 'object' ? state.escape(each) : each);
    return UNKNOWN;
  }
  if ((name !== 'map' && name !== 'forEach') || first?.is !== 'function' || args.length > 1) {
    return state.escapeAll([owner, ...args]);
  }
  const items = state.turnsOf(owner).map((item, at) => enter(first, [item, known(at), owner]));
  return state.made({ is: 'list', node, items, isOpen: owner.is !== 'list' || owner.isOpen });
}

function callBuiltIn(name: string, { node, args }: CallSite, state: ScriptState): Value {
  const [first] = args;
  const list = (items: Value[], isOpen: boolean): Value => state.made({ is: 'list', node, items, isOpen });
  if (name === 'Object.keys' && first?.is === 'tools') return UNKNOWN;
  if (args.some((each) => holdsCode(each, state))) return state.escapeAll(args);
  if (name === 'Promise.all' && first?.is === 'list') return first;
  if (name === 'Object.entries' && first?.is === 'object') {
    const pairs = [...first.fields].map(([key, value]) => list([known(key), value], first.isOpen));
    return list(pairs, first.isOpen);
  }
  if (name === 'JSON.stringify' && args.length === 1 && first?.is === 'known')
    return known(JSON.stringify(first.value));
  if (name === 'String' && first?.is === 'external') return first;
  return ONLY_READS.has(name) && !state.runtime ? UNKNOWN : state.escapeAll(args);
}

/** A callback is taken to be called at once, with whatever the call or its object brings in. */
function callRuntime(runtime: Runtime, target: Value, site: CallSite, state: ScriptState, enter: Enter): Value {
  const { node, owner, method, args } = site;
  const result = runtime.call(node, target, method && owner, args);
  const given = derivedFrom([result]);
  const outputs = args.flatMap((each) => {
    if (each.is === 'function')
      return state.escape(
        enter(
          each,
          each.node.params.map(() => given),
        ),
      );
    const isRunner = each.is === 'external' && runtime.runsItsArgument(each.value);
    return isRunner && given !== UNKNOWN ? runtime.call(node, each, undefined, [given]) : [];
  });
  // `stream.on(…)` returns the stream, which has to stay the same open connection.
  return outputs.length === 0 || (result.is === 'external' && result.value.sink !== undefined)
    ? result
    : derivedFrom([result, ...outputs]);
}

export function applyCall(given: CallSite, state: ScriptState, enter: Enter): Value {
  const site = given.hasMoreArgs ? { ...given, args: given.args.map((each) => state.doubt(each)) } : given;
  const { owner, method, args } = site;
  if (method && method.is !== 'known' && owner.is !== 'tools') state.problem ??= 'the script calls a computed method';
  if (method && owner.is === 'list') return callOnList(site, state, enter);
  if (method && keyOf(method) === 'trim' && owner.is === 'known') return known(String(owner.value).trim());
  // A method can change its object.
  if (method && owner.is === 'object') return state.escapeAll([owner, ...args]);
  const target = method ? state.fieldOf(owner, method) : owner;
  if (target.is === 'function') return enter(target, site.hasMoreArgs ? undefined : args);
  if (target.is === 'global') return callBuiltIn(target.name, site, state);
  if (state.runtime) return callRuntime(state.runtime, target, site, state, enter);
  if (target.is !== 'tool') return state.escapeAll(args);
  state.calls.push({ name: target.name, argument: args[0] ?? known(undefined) });
  return args.some((each) => holdsCode(each, state)) ? state.escapeAll(args) : UNKNOWN;
}
