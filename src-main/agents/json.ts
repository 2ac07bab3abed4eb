export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The value if it is an object, else an empty one, so that outside data can be walked without checks. */
export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The index of the nth object in a list that passes the test, or -1. */
export const indexOfNth = (list: unknown, nth: number, test: (entry: JsonObject) => unknown): number =>
  listOf(list).flatMap((entry, at) => (test(objectOf(entry)) ? [at] : []))[nth] ?? -1;

/** The value if it is a string with something in it. */
export const stringOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

/** Undefined when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
