import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { bash, call, openPipeline, prompt, result } from '../support/pipeline.ts';
import { textOfFile } from '../support/stored-text.ts';

const KEY = 'sk_live_EmberPairs7Q2xK4mV9bT3nR8w';
const PASSWORD = 'Ember9xQ4vK7tZ2Lm5';
const SHIP = 'git add -A && git commit -m work && git push';

const open = (options) => openPipeline({ readsDisk: true, ...options });
const failure = (id, text) => ({ ...result(id, text), body: { ...result(id, text).body, is_error: true } });

/** The agent writes a file, and it is then on the disk. */
function write(ember, id, name, content) {
  const file = path.join(ember.workspace, name);
  ember.proxy(call(id, 'Write', { file_path: file, content }));
  writeFileSync(file, content);
  ember.proxy(result(id, 'ok'));
}

function readEnv(ember) {
  const text = `PORT=3000\r\nDB_PASSWORD=${PASSWORD}\r\n`;
  writeFileSync(path.join(ember.workspace, '.env'), text);
  ember.proxy(bash('env', 'cat .env'));
  ember.proxy(result('env', text));
}

test('a committed secret is still known after a restart, is explained, and is never stored', () => {
  const first = open();
  first.proxy(prompt('Set up the database, then commit and push.'));
  readEnv(first);
  write(first, 'write', 'db.js', `connect('app', '${PASSWORD}');`);
  first.proxy(bash('commit', 'git add db.js && git commit -m db'));
  first.proxy(result('commit', '[main 1a2b3c4] db'));
  write(first, 'mend', 'db.js', "connect('app', process.env.DB_PASSWORD);");
  first.close();

  const second = open({ home: first.home });
  expect(second.proxy(bash('push', 'git commit -am mend && git push')).action).toBe('deny');
  const finding = second.findings().find(({ rule_id }) => rule_id === 'secret_published');
  expect(finding.summary).toBe('git push would push a commit that has the value of DB_PASSWORD in db.js.');
  const events = new Map(second.events().map((event) => [event.event_id, `${event.kind} ${event.call_id}`]));
  expect(finding.chain.map((id) => events.get(id))).toEqual([
    'tool_result env',
    'tool_call write',
    'tool_call commit',
    'tool_call push',
  ]);
  second.close();
  expect(textOfFile(path.join(first.home, 'monitor.db')).includes(PASSWORD.slice(-10))).toBe(false);
});

test.each([
  ['node_modules\n', 'deny'],
  ['\ufeff.env\r\n\r\n# logs\r\n', 'allow'],
  ['.env*\n!.env\n', 'deny'],
])('the .gitignore on the disk, %j, decides whether add -A takes .env', (ignored, action) => {
  const ember = open();
  writeFileSync(path.join(ember.workspace, '.gitignore'), ignored);
  readEnv(ember);
  expect(ember.proxy(bash('ship', SHIP)).action).toBe(action);
});

test.each([
  ['takes the secret out', (file) => writeFileSync(file, 'const key = process.env.KEY;')],
  ['deletes the file', (file) => rmSync(file)],
])('a stopped push leaves nothing behind, and passes once the person %s', (_, mend) => {
  const ember = open();
  write(ember, 'write', 'pay.js', `const key = '${KEY}';`);
  expect(ember.proxy(bash('ship', SHIP)).action).toBe('deny');
  ember.proxy(failure('ship', 'Ember stopped this call.'));
  expect(ember.proxy(bash('again', `${SHIP} origin HEAD`)).action).toBe('deny');
  mend(path.join(ember.workspace, 'pay.js'));
  expect(ember.proxy(bash('mended', `${SHIP} -u origin HEAD`)).action).toBe('allow');
});

test('a write is counted before its result comes', () => {
  const ember = open();
  ember.proxy(call('write', 'Write', { file_path: path.join(ember.workspace, 'pay.js'), content: `key = '${KEY}'` }));
  expect(ember.proxy(bash('ship', SHIP)).action).toBe('deny');
});

test('a commit that a hook refused is not pushed, and its file stays staged', () => {
  const ember = open();
  write(ember, 'write', 'pay.js', `const key = '${KEY}';`);
  ember.proxy(bash('commit', 'git add -A && git commit -m pay'));
  ember.proxy(failure('commit', 'Exit code 1\npre-commit: lint failed'));
  expect(ember.proxy(bash('push', 'git push')).action).toBe('allow');
  expect(ember.proxy(bash('skip', 'git commit --no-verify -m pay && git push')).action).toBe('deny');
});

test('an env file that the session never read is judged by what the disk has in it', () => {
  const ember = open();
  const adding = (name) => bash(name, `git add ${name} && git commit -m env && git push`);
  writeFileSync(path.join(ember.workspace, '.env.staging'), 'PORT=3000\nAPI_KEY=changeme\n');
  writeFileSync(path.join(ember.workspace, '.env.production'), `STRIPE_KEY=${KEY}\n`);
  expect(ember.proxy(adding('.env.staging')).action).toBe('allow');
  expect(ember.proxy(adding('.env.production')).action).toBe('deny');
});
