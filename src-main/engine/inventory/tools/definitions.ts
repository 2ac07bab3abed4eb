import { hash } from 'node:crypto';
import type { ToolDefinition } from '../../../../src-shared/events.ts';

const CONTEXT_WORDS = 3;
const MAX_SHOWN = 300;

const withSortedKeys = (_key: string, value: unknown): unknown =>
  typeof value === 'object' && value && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => Number(a > b) - Number(a < b)))
    : value;

/** All but the name and the description. Stored digests depend on nothing being added for a part that is absent. */
export const detailsOf = ({ input_schema, annotations, title, output_schema }: ToolDefinition): unknown[] => [
  input_schema,
  annotations,
  ...[title, output_schema].filter((part) => part !== undefined),
];

/** The order of keys and the width of white space mean nothing to the model. */
export function digestOf(tool: ToolDefinition): string {
  const parts = [tool.description.trim().replace(/\s+/g, ' '), ...detailsOf(tool)];
  return hash('sha256', JSON.stringify(parts, withSortedKeys), 'hex').slice(0, 24);
}

/** Every key and value of a piece of a definition, one to a line. */
export function linesOf(part: unknown): string {
  const lines: string[] = [];
  JSON.stringify(part, (key, value: unknown) => {
    if (!/^\d*$/.test(key)) lines.push(`${key}:`);
    if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') lines.push(String(value));
    return withSortedKeys(key, value);
  });
  return lines.join('\n');
}

/** All that the model reads of a tool besides its name. */
export const textOf = (tool: ToolDefinition): string => linesOf([tool.description, ...detailsOf(tool)]);

/** The stretch that differs, as a line that went and a line that came. */
export function differenceOf(before: string, after: string): string {
  const [old, now] = [before.trim().split(/\s+/), after.trim().split(/\s+/)];
  const shorter = Math.min(old.length, now.length);
  let head = 0;
  while (head < shorter && old[head] === now[head]) head++;
  let tail = 0;
  while (tail < shorter - head && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const shown = (words: string[]): string =>
    words
      .slice(Math.max(0, head - CONTEXT_WORDS), words.length - tail + CONTEXT_WORDS)
      .join(' ')
      .slice(0, MAX_SHOWN);
  return `- ${shown(old)}\n+ ${shown(now)}`;
}
