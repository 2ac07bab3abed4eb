import type { Keys } from '../agents/wiring.ts';

const isContainer = (value: unknown): value is Record<string | number, unknown> =>
  typeof value === 'object' && value !== null;

export const valueAt = (root: unknown, keys: Keys): unknown =>
  keys.reduce((value, key) => (isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);

export const isEmpty = (value: unknown): boolean => isContainer(value) && Object.keys(value).length === 0;

/** A copy of `root` with one value set, or removed if it is undefined. */
export function withValue(root: unknown, [key, ...rest]: Keys, value: unknown): unknown {
  if (key === undefined) return value;
  const inner = withValue(valueAt(root, [key]), rest, value);
  if (typeof key === 'number') {
    const list: unknown[] = Array.isArray(root) ? root : [];
    return inner === undefined ? list.toSpliced(key, 1) : list.toSpliced(key, 1, inner);
  }
  const copy = { ...(isContainer(root) ? root : {}), [key]: inner };
  if (inner === undefined) delete copy[key];
  return copy;
}
