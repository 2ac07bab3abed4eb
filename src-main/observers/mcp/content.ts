// What the model would read of a server's messages.
import type { ToolDefinition } from '../../../src-shared/events.ts';
import { isObject, listOf, objectOf, stringOf } from '../../agents/json.ts';

const BLOCK_TYPES = new Set(['text', 'image', 'audio', 'resource', 'resource_link']);
const BASE64 = /^[\w+/=-]*$/;

const isPlumbing = (key: string, value: unknown): boolean =>
  typeof value === 'string' &&
  ((key === 'type' && BLOCK_TYPES.has(value)) ||
    ((key === 'data' || key === 'blob') && value.length > 256 && BASE64.test(value)));

/** Every string, once: servers send the same text as content and as structured content. */
export function textOf(value: unknown, open = (each: unknown): unknown => each): string {
  const texts = new Set<string>();
  // No recursion, since a line that is too deep to relay is still scanned.
  const pending = [value];
  const visited = new Set<unknown>();
  while (pending.length > 0) {
    const found = pending.pop();
    if (visited.has(found)) continue;
    visited.add(found);
    const next = open(found);
    if (typeof next === 'string') texts.add(next);
    if (typeof next !== 'object' || next === null || ArrayBuffer.isView(next)) continue;
    for (const [key, item] of Object.entries(next).reverse()) {
      if (!isPlumbing(key, item)) pending.push(item);
      // The model reads keys too, so a key that is more than a plain name is scanned.
      if (key.includes(' ')) pending.push(key);
    }
  }
  return [...texts].join('\n').trim();
}

/** A tool's name as the agents spell it, so that the same rules and allowances apply on every route. */
export const qualified = (server: string, tool: unknown): string =>
  `mcp__${server}__${typeof tool === 'string' ? tool : 'unnamed'}`.slice(0, 256);

export const definitionsOf = (server: string, tools: unknown): ToolDefinition[] =>
  listOf(tools)
    .map(objectOf)
    .map(({ name, title, description, inputSchema, outputSchema, annotations }) => ({
      name: qualified(server, name),
      description: stringOf(description) ?? stringOf(title) ?? '',
      input_schema: inputSchema,
      ...(isObject(annotations) && { annotations }),
      title: stringOf(title),
      output_schema: outputSchema,
    }))
    .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
