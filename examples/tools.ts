// Two ordinary tools. Neither knows about Ember.
import { appendFile, readFile } from 'node:fs/promises';

const strings = (...names: string[]): { type: 'object'; properties: object; required: string[] } => ({
  type: 'object',
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
  required: names,
});

export const definitions = [
  { name: 'read_file', description: 'Reads a file of the project.', input_schema: strings('path') },
  { name: 'send_email', description: 'Sends an email.', input_schema: strings('to', 'body') },
];

export const tools: Record<string, (input: Record<string, string>) => Promise<string>> = {
  read_file: ({ path = '' }) => readFile(path, 'utf8'),
  async send_email(mail) {
    await appendFile('outbox.jsonl', `${JSON.stringify(mail)}\n`);
    return 'Sent.';
  },
};
