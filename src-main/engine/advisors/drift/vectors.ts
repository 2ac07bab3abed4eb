import { crc32 } from 'node:zlib';

/** Sparse: the weight in each bucket that a feature was hashed to. */
export type Vector = ReadonlyMap<number, number>;

const BUCKETS = 2 ** 20;

export function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (const [bucket, weight] of a) sum += weight * (b.get(bucket) ?? 0);
  return sum;
}

/** The weighted sum at unit length. Nothing but empty parts gives an empty vector. */
export function blend(...parts: [vector: Vector, weight: number][]): Vector {
  const sum = new Map<number, number>();
  for (const [vector, weight] of parts) {
    for (const [bucket, value] of vector) sum.set(bucket, (sum.get(bucket) ?? 0) + value * weight);
  }
  const length = Math.sqrt(dot(sum, sum));
  for (const [bucket, value] of sum) sum.set(bucket, value / length);
  return sum;
}

/** At unit length. A repeated feature counts once. */
export function hashed(features: Iterable<string>): Vector {
  const buckets = [...new Set(features)].map((feature) => crc32(feature) % BUCKETS);
  return blend([new Map(buckets.map((bucket) => [bucket, 1])), 1]);
}
