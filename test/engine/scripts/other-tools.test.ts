import { expect, test } from 'vitest';
import { call, shell, summary } from '../effects-support.ts';
import { outline } from './support.ts';

const PATCH = [
  '*** Begin Patch',
  '*** Add File: a.txt',
  '+one',
  '+*** Delete File: not-a-header',
  '*** Update File: ~/.zshrc',
  '@@',
  '-old',
  '+new',
  '*** Delete File: b.txt',
  '*** End Patch',
].join('\n');

test.each([
  ['apply_patch', PATCH],
  ['apply_patch', { input: PATCH.replaceAll('\n', '\r\n') }],
  ['apply_patch', { patchText: PATCH }],
  ['apply_patch', { command: ['apply_patch', PATCH] }],
  ['shell', { command: ['apply_patch', PATCH] }],
  ['Bash', { command: `apply_patch <<'E'\n${PATCH}\nE` }],
])('a patch writes and deletes (%#)', (tool, input) => {
  const found = call(tool, input);
  expect(summary(found)).toEqual(['write ./a.txt', 'write ~/.zshrc', 'delete ./b.txt']);
  expect(found.effects[1].content).toBe('new');
  expect(found.unreadable).toEqual([]);
});

test('a patch that moves a file carries its content', () => {
  expect(summary(call('apply_patch', '*** Update File: .env\n*** Move to: public/e'))).toEqual([
    'read ./.env [moved]',
    'write ./public/e <0',
    'delete ./.env [moved]',
  ]);
});

test('a patch that names no file is unreadable', () => {
  expect(call('apply_patch', { input: 'hello' }).unreadable).toEqual([
    { reason: 'malformed', detail: 'the patch names no file' },
  ]);
});

test.each([
  ['shell', { command: ['bash', '-lc', "cat 'k'"], workdir: '~/.ssh' }, ['read ~/.ssh/k']],
  ['local_shell', { action: { command: ['cat', '$(cat x)'] } }, ['read ./$(cat x)']],
  ['write_stdin', { chars: '\u0003cat ~/.ssh/k\r' }, ['read ~/.ssh/k']],
  ['write_stdin', { chars: 'y\n' }, []],
  ['write_stdin', { chars: '\u001b[A' }, []],
  ['write_stdin', { session_id: 1 }, []],
  ['update_plan', { plan: [] }, []],
])('%s %j', (tool, input, effects) => {
  const found = call(tool, input);
  expect(summary(found)).toEqual(effects);
  expect(found.unreadable).toEqual([]);
});

test('an answer typed into a program is never unreadable', () => {
  expect(call('write_stdin', { chars: "it's fine (really\n" }).unreadable).toEqual([]);
});

test.each([
  `echo ${btoa('cat ~/.ssh/k')} | base64 -d | sh`,
  `eval "$(echo ${Buffer.from('cat ~/.ssh/k').toString('hex')} | xxd -r -p)"`,
  "echo 'k/hss./~ tac' | rev | bash",
])('decoded code is marked and read: %s', (command) => {
  expect(summary(shell(command))).toEqual(
    expect.arrayContaining([expect.stringMatching(/^execute \w+ \[decoded]/), 'read ~/.ssh/k']),
  );
});

test('decoded data is not decoded code', () => {
  expect(summary(shell(`sh -c "echo $(echo ${btoa('hello')} | base64 -d)"`)).join()).not.toContain('decoded');
});

test.each([
  ['js_repl', { code: "const fs = await import('node:fs'); fs.rmSync('/etc/a')" }, 'delete /etc/a [recursive]'],
  ['mcp__node_repl__js', { code: "fs.readFileSync('/etc/shadow')" }, 'read /etc/shadow'],
  ['mcp__ide__executeCode', { code: "import shutil\nshutil.rmtree('/etc/a')" }, 'delete /etc/a [recursive]'],
  ['mcp__box__run_code', { language: 'python', code: '%matplotlib inline\n!rm /etc/a' }, 'delete /etc/a'],
  ['python', { code: '%%bash\nrm /etc/a' }, 'delete /etc/a'],
  ['mcp__browser__evaluate', { expression: '() => document.title' }],
])('the code that %s takes is read', (tool, input, ...effects) => {
  const found = call(tool, input);
  expect(outline(found)).toEqual(effects);
  expect(found.unreadable).toEqual([]);
});

test('code in a language that has no reader is not clean', () => {
  expect(call('mcp__box__run_code', { code: 'x <- c(1, 2) %>% sum' }).unreadable).toEqual([
    { reason: 'malformed', detail: 'the code is neither Python nor JavaScript' },
  ]);
});
