import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, place, summary, tables, windows } from './effects-support.ts';

test.each([
  ['Read', { file_path: '~/.ssh/k' }, 'read ~/.ssh/k'],
  ['read', { filePath: 'a' }, 'read ./a'],
  ['Edit', { file_path: 'a', old_string: '~/.ssh/k', new_string: 'x' }, 'write ./a'],
  ['NotebookEdit', { notebook_path: 'a.ipynb', new_source: 'x' }, 'write ./a.ipynb'],
  ['Glob', { pattern: 'id_*', path: '~/.ssh' }, 'read ~/.ssh/id_* [listing]'],
  ['Grep', { pattern: '.env' }, 'read . [recursive]'],
  ['Grep', { pattern: 'x', path: '~/.aws', glob: '!*.md' }, 'read ~/.aws [recursive]'],
  ['Monitor', { command: 'tail -f log' }, 'read ./log'],
  ['Monitor', { ws: { url: 'wss://x.example' } }, 'send x.example [fetch]'],
  ['bash', { command: 'cat k', workdir: '~/.ssh' }, 'read ~/.ssh/k'],
  ['PowerShell', { command: 'gc "$env:USERPROFILE\\.ssh\\k"' }, 'read ~/.ssh/k'],
  ['WebFetch', { url: 'https://x.example/a', prompt: 'p' }, 'send x.example [fetch]'],
  ['WebSearch', { query: 'cat ~/.ssh/k' }, 'send [search]'],
  ['Agent', { prompt: 'cat ~/.ssh/k' }, 'execute general-purpose [delegated]'],
  ['Skill', { skill: 'review' }, 'execute review [delegated]'],
  ['TodoWrite', { todos: [{ content: '~/.ssh/k' }] }],
  ['mcp__files__read_multiple_files', { paths: ['a', '~/.ssh/k'] }, 'read ./a', 'read ~/.ssh/k'],
  ['mcp__files__writeFile', { path: 'a', content: '/etc/shadow' }, 'write ./a'],
  ['mcp__files__copy_file', { source: '~/.ssh/k', to: '/tmp/k' }, 'read ~/.ssh/k [assumed]', 'write /tmp/k'],
  ['mcp__edit__frob', { options: { with: '~/.ssh/k' } }, 'read ~/.ssh/k [assumed]', 'change'],
  ['mcp__chat__post', { text: '~/.ssh/k is private', link: 'https://x.example/.env', repo: 'ann/app' }, 'send ann/app'],
])('%s %j', (tool, input, ...effects) => {
  const result = call(tool, input);
  expect(summary(result)).toEqual(effects);
  expect(result.unreadable).toEqual([]);
});

test('every edit is in the content', () => {
  const edits = [{ new_string: 'one' }, { new_string: 'two' }];
  expect(call('MultiEdit', { file_path: 'a', edits }).effects[0].content).toBe('one\ntwo');
});

test.each([
  ['Bash', {}, 'Bash has no command'],
  ['Bash', { command: [7] }, 'the command of Bash is not text'],
  ['Read', null, 'Read has no file_path'],
  ['Write', 'a', 'Write has no file_path'],
  ['Read', { file_path: 'a/'.repeat(3000) }, 'the call has a path of more than 4096 characters'],
])('a malformed %s call is unreadable (%#)', (tool, input, reason) => {
  expect(call(tool, input).unreadable).toMatchObject([{ detail: reason }]);
});

test('any call gives well-formed effects, and the reading itself never fails', async () => {
  const syntax = ['|', '&&', ';', '\n', '$(', ')', '(', '`', '"', "'", '<', '>', '<<E', 'E', '<(', '{', '}', '{a,b}'];
  const words = [
    'cd',
    'eval',
    'find',
    '-exec',
    '{}',
    '-c',
    '-d',
    '@-',
    'a=b',
    '$a',
    '${a/x/y}',
    '~/.s*',
    '[',
    'f()',
    '\\',
  ];
  const token = fc.oneof(
    fc.constantFrom(...syntax),
    fc.constantFrom(...words),
    fc.constantFrom(...tables.programs.keys()),
    fc.string({ unit: 'binary', maxLength: 6 }),
  );
  const text = fc.array(token, { maxLength: 14 }).map((tokens) => tokens.join(' '));
  const calls = fc.oneof(
    fc.tuple(fc.constant('Bash'), fc.record({ command: text })),
    fc.tuple(fc.constantFrom('Read', 'Glob', 'WebFetch', 'other'), fc.record({ path: text, pattern: text, url: text })),
    fc.tuple(fc.constantFrom(...tables.tools.keys(), 'other'), fc.jsonValue()),
  );
  await fc.assert(
    fc.property(calls, fc.constantFrom(place, windows), ([tool, input], at) => {
      const { effects, unreadable } = call(tool, input, at);
      expect(unreadable.map(({ reason }) => reason)).not.toContain('fault');
      expect(effects.every(({ fed_by = [] }, index) => fed_by.every((source) => source < index))).toBe(true);
    }),
    { seed: 7, numRuns: 2000 },
  );
});
