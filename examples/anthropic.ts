// node examples/anthropic.ts MODEL 'Summarise notes.md'
import Anthropic from '@anthropic-ai/sdk';
import { Guard } from 'ember-agent-monitor';
import { definitions, tools } from './tools.ts';

const [model = '', task = ''] = process.argv.slice(2);
const client = new Anthropic();
const guard = new Guard({ agent: 'anthropic-example', model, mode: 'warn' });
const guarded = guard.wrapAll(tools);
await guard.declare(definitions);
await guard.prompt(task);

async function run({ id, name, input }: Anthropic.ToolUseBlock): Promise<Anthropic.ToolResultBlockParam> {
  try {
    return { type: 'tool_result', tool_use_id: id, content: await guarded[name]?.(input as Record<string, string>) };
  } catch (error) {
    // A stopped call ends up here too, with a message for the model.
    return { type: 'tool_result', tool_use_id: id, content: (error as Error).message, is_error: true };
  }
}

const messages: Anthropic.MessageParam[] = [{ role: 'user', content: task }];
for (;;) {
  const { content } = await client.messages.create({ model, max_tokens: 1024, tools: definitions, messages });
  for (const block of content) if (block.type === 'text') console.log(block.text);
  const calls = content.filter((block) => block.type === 'tool_use');
  if (calls.length === 0) break;
  messages.push({ role: 'assistant', content }, { role: 'user', content: await Promise.all(calls.map(run)) });
}
await guard.close();
