import { expect, test } from 'vitest';
import { eventText, excerptOf } from '../../src-renderer/inspector/event-text.ts';

test('a span with quotes is found in the arguments of a call', () => {
  const text = eventText({ kind: 'tool_call', tool: 'Bash', input: { command: 'cat "a b" | wc', timeout: 5 } });
  expect(excerptOf(text, ['absent', 'cat "a b"'], 100)).toEqual({
    before: 'command: ',
    match: 'cat "a b"',
    after: ' | wc\ntimeout: 5',
    omitted: 0,
  });
});

test('the excerpt of a long text goes to the span and counts what it leaves out', () => {
  const excerpt = excerptOf(`${'a'.repeat(5000)}NEEDLE${'b'.repeat(5000)}`, ['NEEDLE'], 100);
  expect(excerpt).toEqual({
    before: `…${'a'.repeat(25)}`,
    match: 'NEEDLE',
    after: `${'b'.repeat(69)}…`,
    omitted: 9906,
  });
});

test('hidden characters are spelt out inside and around the span', () => {
  expect(excerptOf('\u202eone\u200btwo\u001b', ['one\u200btwo'], 100)).toMatchObject({
    before: '\\u{202e}',
    match: 'one\\u{200b}two',
    after: '\\u{1b}',
  });
});
