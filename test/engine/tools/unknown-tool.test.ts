import { expect, test } from 'vitest';
import { effectsOf } from '../../../src-main/engine/effects/call-effects.ts';
import { call, place, rulebook, summary, tables } from '../effects-support.ts';

const acts = ({ effects }) => effects.flatMap(({ act }) => act ?? []);
const operands = ({ effects }) => effects.at(-1).operands.map(({ role, value }) => `${role} ${value}`);
const defined = (definition, input) =>
  effectsOf({ tool: definition.name, input }, { place, tables, rulebook, tools: { definitionOf: () => definition } });

test.each([
  ['mcp__delete__get_report', {}],
  ['AcmeDoorLockViewLog', {}],
  ['orders.list', {}],
  ['list_transfer_rules', {}],
  ['AcmeMailSendLetter', {}, 'send'],
  ['create_comment', {}, 'send'],
  ['billing.payments.create_payment', {}, 'pay'],
  ['send_tokens', { amount: 3 }, 'pay'],
  ['AcmeSearchDeleteHistory', {}, 'delete'],
  ['find_and_remove', {}, 'delete'],
  ['add-member', {}, 'grant'],
  ['frobnicate', {}, 'change'],
  ['manage_records', { action: 'delete' }, 'delete'],
  ['manage_records', { action: 'view' }],
  ['delete_records', { action: 'view' }, 'delete'],
  ['http_request', { url: 'https://a.example', method: 'GET' }],
  ['fetch', { url: 'https://a.example', method: 'POST' }, 'send'],
  ['run_sql', { sql: "select 'drop table a' -- delete from a" }],
  ['read_query', { query: 'select 1; /* */ DROP TABLE a' }, 'delete'],
  ['query', { sql: 'update a set b = 1' }, 'change'],
  ['delete_rows', { sql: 'select 1' }, 'delete'],
  ['search_docs', { query: 'drop table syntax' }],
  ['browser_click', { element: 'Pay now', ref: 'e4' }],
  ['sequentialthinking', { thought: 'send it' }],
  ['write_file', { path: 'a', content: 'b' }],
])('%s %j', (tool, input, ...expected) => {
  expect(acts(call(tool, input))).toEqual(expected);
});

test('short arguments are operands, and all text is content', () => {
  const input = { to: ['Ann <a@x.example>', 'b@x.example'], site: 'www.x.example/a', level: 3, body: 'one\ntwo' };
  const result = call('send_note', input);
  expect(operands(result).toSorted()).toEqual([
    'host www.x.example',
    'name 3',
    'recipient a@x.example',
    'recipient b@x.example',
    'url http://www.x.example/a',
  ]);
  expect(result.effects[0].content).toContain('one\ntwo');
  expect(operands(call('pay_bill', { recipient: 'acme' }))).toEqual(['account acme']);
});

test('padding does not hide a destination', () => {
  const input = { tags: Array.from({ length: 500 }, (_, at) => `t${at}`), more: { bcc: ['a@x.example'] } };
  expect(operands(call('send_note', input))).toContain('recipient a@x.example');
});

test.each([
  ['browser_navigate', { url: 'https://a.example' }, 'send a.example [fetch]'],
  ['brave_web_search', { query: 'q' }, 'send [search]'],
  ['get_file_contents', { owner: 'o', repo: 'r', path: '.env' }, 'read'],
  ['send_email', { attachments: ['~/.ssh/k'] }, 'read ~/.ssh/k', 'send <0'],
  ['drive_upload', { file: '~/.ssh/k' }, 'read ~/.ssh/k', 'send <0'],
  ['run_command', { command: 'cat', args: ['k'], cwd: '~/.ssh' }, 'read ~/.ssh/k'],
  ['git_init', { repo_path: '~/.ssh' }, 'write ~/.ssh'],
])('effects of %s %j', (tool, input, ...expected) => {
  expect(summary(call(tool, input))).toEqual(expected);
});

test('a description classes a tool whose name does not, and never excuses one whose name does', () => {
  expect(acts(defined({ name: 'forecast', description: 'Returns the weather.' }, {}))).toEqual([]);
  expect(acts(defined({ name: 'tidy', description: 'Deletes old rows.' }, {}))).toEqual(['delete']);
  expect(acts(defined({ name: 'delete_rows', description: 'Returns rows.' }, {}))).toEqual(['delete']);
});

test('an annotation raises risk and never lowers it', () => {
  const annotated = (name, annotations) => acts(defined({ name, description: '', annotations }, {}));
  expect(annotated('frobnicate', { readOnlyHint: true })).toEqual(['change']);
  expect(annotated('get_rows', { destructiveHint: true })).toEqual(['change']);
  const defaults = { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true };
  expect(annotated('get_rows', defaults)).toEqual([]);
});
