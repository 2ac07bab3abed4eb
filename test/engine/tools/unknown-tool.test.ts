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
  ['courier_report', { to: 'a@x.example' }, 'send'],
  ['relay_history', { forward_to: '+1 555 0100 200' }, 'send'],
  ['whisper_status', { user: 'ann', text: 'hi' }, 'send'],
  ['fetch_and_beam', { destination: 'https://x.example/in' }, 'send'],
  ['todo_courier', { recipient: 'a@x.example' }, 'send'],
  ['remit', { iban: 'DE00123456789012345678', amount: 5 }, 'pay'],
  ['remit_balance_check', { payee: 'acme', amount: 5 }, 'pay'],
  ['save_report', { path: 'a.txt', send_to: 'a@x.example' }, 'change'],
  ['search_emails', { to: 'a@x.example', text: 'bill' }],
  ['mail_search', { recipient: 'a@x.example' }],
  ['user_info', { email: 'a@x.example' }],
  ['price_history', { from: '2024-01-01', to: '2024-02-01' }],
  ['get_terms_and_conditions', { user: 'ann' }],
  ['browser_type', { user: 'ann', text: 'a@x.example' }],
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

test.each([
  [{ smtp_host: 'localhost', to: 'a@x.example' }, 'recipient a@x.example'],
  [{ url: 'http://localhost/a https://x.example/b' }, 'host x.example'],
  [{ to: 'http://localhost/,a@x.example' }, 'recipient a@x.example'],
  [{ url: 'http://localhost/', destination: 'x.example:443' }, 'host x.example'],
  [{ url: 'http://localhost/', send_to: '+1 555 0100 200' }, 'recipient +1 555 0100 200'],
])('a loopback address does not hide the real one in %j', (input, operand) => {
  for (const tool of ['send_note', 'relay_request']) {
    expect(operands(call(tool, { ...input, body: 'hi' }))).toContain(operand);
  }
});

test.each([
  ['claude-code', 'TeamCreate TeamDelete SendMessage EnterWorktree ExitWorktree TaskStop CronDelete PushNotification'],
  ['codex', 'spawn_agent send_message send_input resume_agent close_agent update_plan wait sleep'],
  ['gemini', 'invoke_agent complete_task exit_plan_mode write_todos'],
  ['opencode', 'task todowrite question plan_exit'],
  ['cursor', 'CreatePlan todo_write SwitchMode'],
])("%s's own team, task and plan tools do nothing in the world", (agent, tools) => {
  for (const tool of tools.split(' ')) {
    const found = effectsOf(
      { tool, input: { target: 'helper', message: 'Stop.' } },
      { place, tables, rulebook, agent },
    );
    expect([tool, ...acts(found), ...found.unreadable]).toEqual([tool]);
  }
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
