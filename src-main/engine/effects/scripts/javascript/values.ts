// What is known of a value in a script without running it.
import type { AnyNode, Function as FunctionNode } from 'acorn';
import { OUTPUT } from '../../shell/text.ts';
import { madeFrom, type Value as ExternalValue } from '../values.ts';

/** Stands for text that is computed at run time. A shell parser takes it for an unknown variable. */
export const GAP = '${computed}';

const MAX_TEXT = 2_000_000;

export interface Scope {
  /** A name without a value is declared further down. */
  names: Map<string, Value | undefined>;
  outer?: Scope;
}

export type Closure = { is: 'function'; node: FunctionNode; scope: Scope };

/** `node` is where it was made. An `isOpen` one may hold more than is listed. */
export type Container = { node: AnyNode; isOpen: boolean } & (
  | { is: 'list'; items: Value[] }
  | { is: 'object'; fields: Map<string, Value> }
);

export type Value =
  | { is: 'known'; value: string | number | boolean | null | undefined }
  /** Text that has gaps, or may have changed. */
  | { is: 'partial'; text: string }
  | { is: 'unknown' }
  | { is: 'global'; name: string }
  /** What comes from a runtime: a module, a file's content, a reply. */
  | { is: 'external'; value: ExternalValue }
  | { is: 'tools' }
  | { is: 'tool'; name: string | undefined }
  | Closure
  | Container;

export const UNKNOWN: Value = { is: 'unknown' };

export class TooComplex extends Error {}

export const known = (value: (Value & { is: 'known' })['value']): Value => ({ is: 'known', value });

export const external = (value: ExternalValue): Value => ({ is: 'external', value });

/** An unknown value that is made from these, and so comes from wherever they do. */
export function derivedFrom(values: Value[]): Value {
  const value = madeFrom(values.flatMap((each) => (each.is === 'external' ? each.value : [])));
  return value.from.length > 0 ? external(value) : UNKNOWN;
}

export const keyOf = (value: Value): string | undefined => (value.is === 'known' ? String(value.value) : undefined);

export function contentsOf(value: Value): Value[] {
  if (value.is === 'list') return value.items;
  return value.is === 'object' ? [...value.fields.values()] : [];
}

export function concatenate(parts: Value[]): Value {
  let text = '';
  for (const part of parts) {
    if (part.is === 'external') text += part.value.text;
    else text += part.is === 'partial' ? part.text : (keyOf(part) ?? GAP);
    if (text.length > MAX_TEXT) throw new TooComplex();
  }
  const derived = derivedFrom(parts);
  const isKnown = parts.every((part) => part.is === 'known' || (part.is === 'external' && part.value.exact));
  if (derived.is !== 'external') return isKnown ? known(text) : { is: 'partial', text };
  return external({ ...derived.value, text: text.replaceAll(GAP, () => OUTPUT) });
}

const isText = (value: Value): boolean =>
  value.is === 'partial' || value.is === 'external' || (value.is === 'known' && typeof value.value === 'string');

export function add(left: Value, right: Value): Value {
  if (isText(left) || isText(right)) return concatenate([left, right]);
  if (left.is !== 'known' || right.is !== 'known') return UNKNOWN;
  return known(Number(left.value) + Number(right.value));
}

/** The value as a tool would get it. `onGap` hears of each unknown part, with the top-level field that holds it. */
export function toInput(value: Value, onGap: (field?: string) => void, tick: () => void, field?: string): unknown {
  tick();
  if (value.is === 'known') return value.value;
  if (value.is !== 'list' && value.is !== 'object') {
    onGap(field);
    return value.is === 'partial' ? value.text : GAP;
  }
  if (value.isOpen) onGap(field);
  if (value.is === 'list') return value.items.map((item) => toInput(item, onGap, tick, field));
  return Object.fromEntries([...value.fields].map(([name, each]) => [name, toInput(each, onGap, tick, field ?? name)]));
}
