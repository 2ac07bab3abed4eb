import { createParser } from 'eventsource-parser';
import * as z from 'zod';

const blockSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.record(z.string(), z.string()) }),
]);
export type Block = z.infer<typeof blockSchema>;

const eventSchema = z.object({
  type: z.string(),
  index: z.int().default(0),
  message: z.object({ id: z.string() }).optional(),
  content_block: blockSchema.optional(),
  delta: z.object({ text: z.string().optional(), partial_json: z.string().optional() }).optional(),
});

export interface Reply {
  id: string;
  content: Block[];
}

/** The message that a Messages stream delivered. As in a real client, a block that never closed does not count. */
export function readReply(stream: string): Reply {
  const reply: Reply = { id: '', content: [] };
  const open = new Map<number, { block: Block; streamed: string }>();
  createParser({
    onEvent({ data }) {
      const { type, index, message, content_block, delta } = eventSchema.parse(JSON.parse(data));
      if (message) reply.id = message.id;
      if (content_block) open.set(index, { block: content_block, streamed: '' });
      const current = open.get(index);
      if (!current) return;
      if (type === 'content_block_delta') current.streamed += delta?.text ?? delta?.partial_json ?? '';
      if (type !== 'content_block_stop') return;
      const { block, streamed } = current;
      reply.content.push(
        block.type === 'text'
          ? { ...block, text: block.text + streamed }
          : blockSchema.parse({ ...block, input: JSON.parse(streamed) }),
      );
    },
  }).feed(stream);
  return reply;
}
