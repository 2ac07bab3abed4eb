// The items of OpenAI's Responses format. They appear on the wire and in Codex's transcripts alike.
import type { ToolDefinition } from '../../src-shared/events.ts';
import { providerResult, type ResultBlock } from './provider-results.ts';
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

const onServer = ({ server_label }: JsonObject, name: unknown): string =>
  `mcp__${asText(server_label)}__${asText(name)}`;

/** Undefined unless the item is a call that the client runs, or that waits for the client's approval. */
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
    case 'computer_call':
      return { id, name: 'computer_call', input: { actions: [item.action ?? [], listOf(item.actions)].flat() } };
    case 'mcp_approval_request':
      return { id, name: onServer(item, item.name), ...readArguments(item.arguments) };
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

/** What a tool that the provider ran has returned. A call that was approved is answered under its request's id. */
function providerResultsOf(item: JsonObject, message: number): ResultBlock[] {
  const { type, id, output, outputs, results, error, approval_request_id } = item;
  if (!asText(type).endsWith('_call') || callOf(item)) return [];
  const blocks = providerResult(item, asText(id), [output, outputs, results, error], message);
  const approved = stringOf(approval_request_id);
  return approved ? blocks.map((block) => ({ ...block, id: approved, channel: undefined })) : blocks;
}

/** The tools that the provider has found on a remote server. */
export const remoteToolsOf = (item: JsonObject): ToolDefinition[] =>
  listOf(item.type === 'mcp_list_tools' && item.tools)
    .map(objectOf)
    .map(({ name, description, input_schema, annotations }) => ({
      name: onServer(item, name),
      description: asText(description),
      input_schema,
      ...(isObject(annotations) && { annotations }),
    }));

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
  if (!isSearch && !type.endsWith('_call_output')) return providerResultsOf(item, message);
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
