// What one pass over a script has found, and what it no longer trusts.
import type { AnyNode } from 'acorn';
import type { Value as ExternalValue } from '../values.ts';
import { type Closure, type Container, contentsOf, derivedFrom, keyOf, known, type Scope } from './values.ts';
import { TooComplex, UNKNOWN, type Value } from './values.ts';

const MAX_STEPS = 100_000;

/** Each of these leads to code or to `tools` by a way that cannot be followed. */
const BACK_DOORS = new Set(['eval', 'Function', 'globalThis', 'arguments']);
const BACK_DOOR_FIELDS = new Set(['constructor', 'prototype', '__proto__', 'getPrototypeOf', 'setPrototypeOf']);

/** The walk itself knows these, whatever runs the script. */
const BUILT_INS = new Set(['Object', 'Promise', 'JSON', 'String']);

/** What a script can reach beyond its own code. A script that may only call an agent's tools has none. */
export interface Runtime {
  tick(): void;
  global(name: string): Value;
  module(name: string): Value;
  member(owner: ExternalValue, key: string | undefined): Value;
  call(node: AnyNode, callee: Value, receiver: Value | undefined, args: Value[]): Value;
  /** Whether the function takes code or a command, as `eval` does. */
  runsItsArgument(callee: ExternalValue): boolean;
  either(first: Value, second: Value): Value;
  /** Whether walking a function once more with this argument could find something new. */
  isInformative(value: Value): boolean;
  convert(value: Value): ExternalValue;
}

function scopeOf(name: string, from: Scope): Scope | undefined {
  let scope: Scope | undefined = from;
  while (scope && !scope.names.has(name)) scope = scope.outer;
  return scope;
}

export class ScriptState {
  readonly runtime: Runtime | undefined;
  readonly calls: { name: string | undefined; argument: Value }[] = [];
  /** Why there may be more calls than were found. */
  problem: string | undefined;
  /** Functions that may be called from where the reader cannot see. */
  readonly looseFunctions = new Set<Closure>();
  readonly #changingNames: Set<string>;
  /** Where the lists and objects that may be changed were made. It is kept from one pass to the next. */
  readonly #changeable: Set<AnyNode>;
  /** With a runtime, the latest value of each name in any scope. It serves for a global and for a hoisted `var`. */
  readonly #latest = new Map<string, Value>();
  #steps = 0;

  constructor(changingNames: Set<string>, changeable: Set<AnyNode>, runtime?: Runtime) {
    this.runtime = runtime;
    this.#changingNames = changingNames;
    this.#changeable = changeable;
  }

  readonly tick = (): void => {
    if (this.runtime) this.runtime.tick();
    else if (++this.#steps > MAX_STEPS) throw new TooComplex();
  };

  /** The value goes where it cannot be followed, so anything may be done with it. */
  escape(value: Value): Value {
    this.tick();
    if (value.is === 'tools' || value.is === 'tool') this.problem ??= 'the script passes its tools on';
    if (value.is === 'function') this.looseFunctions.add(value);
    if (value.is === 'list' || value.is === 'object') this.#changeable.add(value.node);
    return value.is === 'external' ? derivedFrom([value]) : this.escapeAll(contentsOf(value));
  }

  escapeAll(values: Value[]): Value {
    return derivedFrom(values.map((value) => this.escape(value)));
  }

  /** Turning an object into text can call its methods. */
  asPrimitive(value: Value): Value {
    return value.is === 'known' || value.is === 'partial' || value.is === 'external' ? value : this.escape(value);
  }

  /** The items that a loop sees. A list that may hold more gets one more turn, with an unknown item. */
  turnsOf(list: Value): Value[] {
    if (list.is !== 'list') return [this.escape(list)];
    // With a runtime there is one pass only, so a list that looks empty may have been filled out of sight.
    const isOpen = list.isOpen || (this.runtime && list.items.length === 0);
    return isOpen ? [...list.items, UNKNOWN] : [...list.items];
  }

  /** The value may have been replaced. What it was is still worth judging. */
  doubt(value: Value): Value {
    this.escape(value);
    if (value.is === 'known' && typeof value.value === 'string') return { is: 'partial', text: value.value };
    if (value.is === 'list' || value.is === 'object') return { ...value, isOpen: true };
    return value.is === 'known' || value.is === 'global' ? UNKNOWN : value;
  }

  made(container: Container): Container {
    return { ...container, isOpen: container.isOpen || this.#changeable.has(container.node) };
  }

  lookUp(name: string, from: Scope): Value {
    const scope = scopeOf(name, from);
    let value = scope?.names.get(name);
    if (this.runtime && !BUILT_INS.has(name)) return value ?? this.#latest.get(name) ?? this.runtime.global(name);
    if (scope && !value) this.problem ??= 'the script uses a name before it has a value';
    if (!scope && BACK_DOORS.has(name)) this.problem ??= `the script uses ${name}`;
    if (!scope && name === 'tools') value = { is: 'tools' };
    else if (!scope) value = name === 'undefined' ? known(undefined) : { is: 'global', name };
    return this.#changingNames.has(name) ? this.doubt(value ?? UNKNOWN) : (value ?? UNKNOWN);
  }

  /** A name that is assigned to is doubted wherever it is read, and a `var` also where its scope does not reach. */
  declare(name: string, value: Value, scope: Scope): void {
    if (this.#changingNames.has(name)) this.escape(value);
    if (this.runtime) this.#latest.set(name, value);
    scope.names.set(name, value);
  }

  /** With a runtime, assignments are followed in the order written. Without one, the name is only doubted. */
  assign(name: string, value: Value, from: Scope): void {
    if (this.runtime) this.declare(name, value, scopeOf(name, from) ?? { names: new Map() });
  }

  fieldOf(owner: Value, field: Value): Value {
    const key = keyOf(field);
    if (owner.is === 'tools') return { is: 'tool', name: key };
    if (this.runtime && /^(?:external|known|partial|unknown)$/.test(owner.is)) {
      return this.runtime.member(this.runtime.convert(owner), key);
    }
    if (key !== undefined && BACK_DOOR_FIELDS.has(key)) this.problem ??= `the script uses ${key}`;
    if (key === undefined) return this.escape(owner);
    if (owner.is === 'global') return { is: 'global', name: `${owner.name}.${key}` };
    if (owner.is !== 'list' && owner.is !== 'object') return this.escape(owner);
    if (owner.is === 'list' && key === 'length') return owner.isOpen ? UNKNOWN : known(owner.items.length);
    const value = owner.is === 'list' ? owner.items[Number(key)] : owner.fields.get(key);
    if (owner.isOpen) return this.doubt(value ?? UNKNOWN);
    return value ?? (key in (owner.is === 'list' ? [] : {}) ? UNKNOWN : known(undefined));
  }
}
