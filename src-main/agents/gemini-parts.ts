import { NOTICE_PREFIX } from '../../src-shared/notices.ts';
import type { Block } from './wire.ts';
import { isObject, type JsonObject, listOf, objectOf, stringOf } from './json.ts';
import { digest } from './keys.ts';

/** Clients join a notice to the text before it, and this is how the two are told apart again. */
export const BEFORE_NOTICE = '\n\n';

type Call = Omit<Block & { type: 'call' }, 'message' | 'type'>;

/** Content is a string, one part or a list of either. */
export const partsOf = (content: unknown): JsonObject[] =>
  [content ?? []].flat().map((part: unknown) => (typeof part === 'string' ? { text: part } : objectOf(part)));

/** What a part says aloud. */
export const textOf = (part: JsonObject): string => (part.thought ? '' : (stringOf(part.text) ?? ''));

function madeUpId(name: string, input: unknown): string {
  try {
    // Short, so that it is not taken for an id that no other session could have.
    return digest(JSON.stringify([name, input])).slice(0, 16);
  } catch {
    // Nested too deeply to write out. That must not keep the call from being judged.
    return name;
  }
}

export function readCall(call: JsonObject): Call {
  const name = stringOf(call.name) ?? '';
  const input = call.args ?? {};
  const isInPieces = call.willContinue === true || listOf(call.partialArgs).length > 0;
  return {
    id: stringOf(call.id) ?? madeUpId(name, input),
    name,
    input,
    ...(isInPieces && { unreadable: 'its arguments came in pieces' }),
  };
}

function readResponse(value: unknown): { text: string; isError: boolean } {
  const { output, error, ...rest } = objectOf(value);
  const fields = [output, error, Object.keys(rest).length > 0 ? rest : undefined].flatMap((field) => field ?? []);
  const text = fields.map((field) => (typeof field === 'string' ? field : JSON.stringify(field))).join('\n');
  return { text, isError: Boolean(error) };
}

/** Reads `contents`, the form in which both the API and the client's transcripts keep a conversation. */
export function readContents(contents: unknown): Block[] {
  const blocks: Block[] = [];
  let unanswered: Call[] = [];
  partsOf(contents).forEach((content, message) => {
    const role = content.role === 'model' ? 'assistant' : 'user';
    if (role === 'assistant' && blocks.at(-1)?.type === 'result') unanswered = [];
    for (const part of partsOf(content.parts)) {
      const call = part.functionCall ?? part.function_call;
      const answer = part.functionResponse ?? part.function_response;
      const text = textOf(part);
      const last = blocks.at(-1);
      if (isObject(call)) {
        const read = readCall(call);
        unanswered.push(read);
        blocks.push({ message, type: 'call', ...read });
      } else if (isObject(answer)) {
        // With no ids, results come in the order of their calls.
        const at = unanswered.findIndex(({ name }) => name === answer.name);
        const [oldest] = at < 0 ? [] : unanswered.splice(at, 1);
        const id = stringOf(answer.id) ?? oldest?.id ?? '';
        blocks.push({ message, type: 'result', id, ...readResponse(answer.response) });
      } else if (role === 'assistant' && last?.type === 'text' && last.role === role) last.text += text;
      else if (text) blocks.push({ message, type: 'text', role, text });
    }
  });
  return blocks.flatMap(splitNotices);
}

function splitNotices(block: Block): Block[] {
  if (block.type !== 'text' || block.role !== 'assistant') return [block];
  const pieces = block.text.split(BEFORE_NOTICE + NOTICE_PREFIX);
  return pieces.map((text, at) => ({ ...block, text: at > 0 ? NOTICE_PREFIX + text : text }));
}
