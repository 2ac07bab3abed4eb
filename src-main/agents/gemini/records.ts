import type { Block } from '../wire.ts';
import { type JsonObject, listOf, objectOf } from '../json.ts';
import { partsOf, readContents } from '../gemini-parts.ts';

/** A message of a transcript, as it would be on the wire. */
export function blocksOf(message: JsonObject): Block[] {
  if (message.type === 'user') return readContents([{ role: 'user', parts: message.content }]);
  if (message.type !== 'gemini') return [];
  const calls = listOf(message.toolCalls).map(objectOf);
  return readContents([
    { role: 'model', parts: [...partsOf(message.content), ...calls.map((functionCall) => ({ functionCall }))] },
    { role: 'user', parts: calls.flatMap(({ result }) => partsOf(result)).filter((part) => part.functionResponse) },
  ]);
}
