// Items and replies in OpenAI's Responses format.
import { frame } from './scripted-model.ts';

export const message = (role, text, fields = {}) => ({
  type: 'message',
  role,
  content: [{ type: role === 'assistant' ? 'output_text' : 'input_text', text }],
  ...fields,
});
export const functionCall = (id, name, input, fields = {}) => ({
  type: 'function_call',
  id: `fc_${id}`,
  call_id: id,
  name,
  arguments: JSON.stringify(input),
  ...fields,
});
export const script = (id, input) => ({ type: 'custom_tool_call', id: `ctc_${id}`, call_id: id, name: 'exec', input });
export const output = (id, text) => ({
  type: 'custom_tool_call_output',
  call_id: id,
  output: [{ type: 'input_text', text }],
});

function eventsOfItem(item, output_index) {
  const field = ['arguments', 'input'].find((name) => name in item);
  const stem = field === 'input' ? 'response.custom_tool_call_input' : 'response.function_call_arguments';
  const at = { output_index, item_id: item.id };
  const deltas = field
    ? item[field].match(/[^]{1,16}/gu).map((delta) => ({ type: `${stem}.delta`, ...at, delta }))
    : [];
  return [
    { type: 'response.output_item.added', output_index, item: field ? { ...item, [field]: '' } : item },
    ...deltas,
    ...(field ? [{ type: `${stem}.done`, ...at, [field]: item[field] }] : []),
    { type: 'response.output_item.done', output_index, item },
  ];
}

export const eventsOf = (items) => [
  { type: 'response.created', response: { id: 'resp_1', output: [] } },
  ...items.flatMap(eventsOfItem),
  { type: 'response.completed', response: { id: 'resp_1', output: items } },
];
export const streamOf = (items) => eventsOf(items).map(frame).join('');

export const eventsIn = (body) => [...body.matchAll(/^data: (.+)$/gm)].map(([, data]) => JSON.parse(data));
export const doneItems = (body) =>
  eventsIn(body).flatMap(({ type, item }) => (type === 'response.output_item.done' ? item : []));
