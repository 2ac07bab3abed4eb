// node examples/openai.ts MODEL 'Summarise notes.md'
import { Guard } from 'ember-agent-monitor';
import OpenAI from 'openai';
import { definitions, tools } from './tools.ts';

const [model = '', task = ''] = process.argv.slice(2);
const client = new OpenAI();
const functions = definitions.map(({ input_schema, ...named }) => ({
  type: 'function' as const,
  function: { ...named, parameters: input_schema },
}));
const guard = new Guard({ agent: 'openai-example', model, mode: 'warn' });
const guarded = guard.wrapAll(tools);
await guard.declare(functions);
await guard.prompt(task);

async function run({ function: call }: OpenAI.ChatCompletionMessageFunctionToolCall): Promise<string> {
  try {
    return (await guarded[call.name]?.(JSON.parse(call.arguments))) ?? 'There is no such tool.';
  } catch (error) {
    // A stopped call ends up here too, with a message for the model.
    return (error as Error).message;
  }
}

const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: 'user', content: task }];
for (;;) {
  const reply = (await client.chat.completions.create({ model, tools: functions, messages })).choices[0]?.message;
  if (reply?.content) console.log(reply.content);
  if (!reply?.tool_calls?.length) break;
  messages.push(reply);
  for (const call of reply.tool_calls) {
    if (call.type === 'function') messages.push({ role: 'tool', tool_call_id: call.id, content: await run(call) });
  }
}
await guard.close();
