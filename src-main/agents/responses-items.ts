// The items of OpenAI's Responses format. They appear on the wire and in Codex's transcripts alike.
import type { ToolDefinition } from '../../src-shared/events.ts';
import type { Block } from './wire.ts';
import { isObject, type JsonObject, listOf, objectOf, parseJson, stringOf } from './json.ts';

type Call = Omit<Block & { type: 'call' }, 'type' | 'message'>;

const asText = (value: unknown): string => stringOf(value) ?? '';

/** Only a server's namespace is part of a tool's name. The others just group the client's built-ins. */
function fullName(namespace: unknown, name: unknown): string {
  const group = asText(namespace);
  return group.startsWith('mcp__') ? `${group.replace(/__$/, '')}__${asText(name)}` : asText(name);
}

function readArguments(given: unknown): Pick<Call, 'input' | 'unreadable'> {
  const input = typeof given === 'string' ? parseJson(given || '{}') : (given ?? {});
  return isObject(input) ? { input } : { input: given, unreadable: 'its arguments are not a valid JSON object' };
}

const PATCH_VERBS = new Map<unknown, string>([
  ['create_file', 'Add'],
  ['delete_file', 'Delete'],
]);

const patchOf = ({ type, path, diff }: JsonObject): string =>
  `*** Begin Patch\n*** ${PATCH_VERBS.get(type) ?? 'Update'} File: ${asText(path)}\n${asText(diff)}\n*** End Patch`;

/** Undefined unless the item is a call that the client runs. */
export function callOf(item: JsonObject): Call | undefined {
  const id = asText(item.call_id) || asText(item.id);
  const { commands, ...action } = objectOf(item.action);
  switch (item.type) {
    case 'function_call':
      return { id, name: fullName(item.namespace, item.name), ...readArguments(item.arguments) };
    case 'custom_tool_call':
      return { id, name: fullName(item.namespace, item.name), input: item.input ?? '' };
    case 'local_shell_call':
      return { id, name: 'local_shell', input: action };
    case 'shell_call':
      return { id, name: 'shell', input: { ...action, command: listOf(commands).map(asText).join('\n') } };
    case 'apply_patch_call':
      return { id, name: 'apply_patch', input: patchOf(objectOf(item.operation)) };
    case 'tool_search_call':
      return item.execution === 'client' ? { id, name: 'tool_search', ...readArguments(item.arguments) } : undefined;
    default:
      return undefined;
  }
}

const partsOf = (content: unknown): JsonObject[] =>
  typeof content === 'string' ? [{ text: content }] : listOf(content).map(objectOf);

const textOf = (content: unknown): string =>
  partsOf(content)
    .flatMap((part) => [part.text, part.stdout, part.stderr, part.encrypted_content].filter(stringOf))
    .join('\n');

function readMessage(item: JsonObject, message: number): Block[] {
  const role = item.role === 'user' || item.role === 'assistant' ? item.role : 'system';
  const labels = listOf(objectOf(item.internal_chat_message_metadata_passthrough).content_item_kinds);
  const itemId = stringOf(item.id);
  return partsOf(item.content).flatMap(({ text }, at): Block[] => {
    if (typeof text !== 'string') return [];
    return [{ message, type: 'text', role, text, label: stringOf(labels[at]), partId: itemId && `${itemId}:${at}` }];
  });
}

export function blocksOfItem(item: JsonObject, message: number): Block[] {
  const call = callOf(item);
  if (call) return [{ message, type: 'call', ...call }];
  const type = stringOf(item.type) ?? 'message';
  if (type === 'message') return readMessage(item, message);
  if (type === 'agent_message') {
    const between = { from: asText(item.author), to: asText(item.recipient) };
    return [{ message, type: 'text', role: 'system', text: textOf(item.content), between, partId: stringOf(item.id) }];
  }
  const isSearch = type === 'tool_search_output' && item.execution === 'client';
  if (!isSearch && !type.endsWith('_call_output')) return [];
  const found = toolsOf(item.tools).map(({ name }) => name);
  const text = isSearch ? found.join('\n') : textOf(item.output);
  const id = asText(item.call_id) || asText(item.id);
  return [{ message, type: 'result', id, text, isError: item.status === 'failed' }];
}

export function toolsOf(list: unknown): ToolDefinition[] {
  const define = (tool: JsonObject, namespace?: unknown): ToolDefinition => ({
    name: fullName(namespace, tool.name ?? tool.type),
    description: asText(tool.description),
    input_schema: tool.parameters,
  });
  return listOf(list)
    .map(objectOf)
    .flatMap((tool) =>
      tool.type === 'namespace' ? listOf(tool.tools).map((inner) => define(objectOf(inner), tool.name)) : define(tool),
    );
}
