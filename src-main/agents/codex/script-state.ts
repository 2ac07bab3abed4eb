// What one pass over a script has found, and what it no longer trusts.
import type { AnyNode } from 'acorn';
import { type Closure, type Container, contentsOf, keyOf, known, type Scope } from './script-values.ts';
import { TooComplex, UNKNOWN, type Value } from './script-values.ts';

const MAX_STEPS = 100_000;

/** Each of these leads to code or to `tools` by a way that cannot be followed. */
const BACK_DOORS = new Set(['eval', 'Function', 'globalThis', 'arguments']);
const BACK_DOOR_FIELDS = new Set(['constructor', 'prototype', '__proto__', 'getPrototypeOf', 'setPrototypeOf']);

export class ScriptState {
  readonly calls: { name: string | undefined; argument: Value }[] = [];
  /** Why there may be more calls than were found. */
  problem: string | undefined;
  /** Functions that may be called from where the reader cannot see. */
  readonly looseFunctions = new Set<Closure>();
  readonly #changingNames: Set<string>;
  /** Where the lists and objects that may be changed were made. It is kept from one pass to the next. */
  readonly #changeable: Set<AnyNode>;
  #steps = 0;

  constructor(changingNames: Set<string>, changeable: Set<AnyNode>) {
    this.#changingNames = changingNames;
    this.#changeable = changeable;
  }

  readonly tick = (): void => {
    if (++this.#steps > MAX_STEPS) throw new TooComplex();
  };

  /** The value goes where it cannot be followed, so anything may be done with it. */
  escape(value: Value): Value {
    this.tick();
    if (value.is === 'tools' || value.is === 'tool') this.problem ??= 'the script passes its tools on';
    if (value.is === 'function') this.looseFunctions.add(value);
    if (value.is === 'list' || value.is === 'object') this.#changeable.add(value.node);
    for (const inner of contentsOf(value)) this.escape(inner);
    return UNKNOWN;
  }

  escapeAll(values: Value[]): Value {
    for (const value of values) this.escape(value);
    return UNKNOWN;
  }

  /** Turning an object into text can call its methods. */
  asPrimitive(value: Value): Value {
    return value.is === 'known' || value.is === 'partial' ? value : this.escape(value);
  }

  /** The items that a loop sees. A list that may hold more gets one more turn, with an unknown item. */
  turnsOf(list: Value): Value[] {
    if (list.is !== 'list') return [this.escape(list)];
    return list.isOpen ? [...list.items, UNKNOWN] : list.items;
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
    let scope: Scope | undefined = from;
    while (scope && !scope.names.has(name)) scope = scope.outer;
    let value = scope?.names.get(name);
    if (scope && !value) this.problem ??= 'the script uses a name before it has a value';
    if (!scope && BACK_DOORS.has(name)) this.problem ??= `the script uses ${name}`;
    if (!scope && name === 'tools') value = { is: 'tools' };
    else if (!scope) value = name === 'undefined' ? known(undefined) : { is: 'global', name };
    return this.#changingNames.has(name) ? this.doubt(value ?? UNKNOWN) : (value ?? UNKNOWN);
  }

  /** A name that is assigned to is doubted wherever it is read, and a `var` also where its scope does not reach. */
  declare(name: string, value: Value, scope: Scope): void {
    if (this.#changingNames.has(name)) this.escape(value);
    scope.names.set(name, value);
  }

  fieldOf(owner: Value, field: Value): Value {
    const key = keyOf(field);
    if (owner.is === 'tools') return { is: 'tool', name: key };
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
