import { expect, test } from 'vitest';
import { Threads } from '../../src-main/agents/threads.ts';
import { chat } from '../../src-main/observers/proxy/protocols/chat.ts';

/** `turns` alternate between the user and the model, whose next words are `reply`. */
function ask(threads, turns, reply?, system = 'Be brief.') {
  const history = turns.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content }));
  const followed = threads.follow(
    chat.readRequest({ messages: [{ role: 'system', content: system }, ...history] }, {}),
  );
  if (reply) followed.noteReply({ type: 'text', role: 'assistant', text: reply });
  return followed;
}

test('a retry and later turns are one session, even if the system prompt changes or the monitor restarts', () => {
  const threads = new Threads();
  const { id } = ask(threads, ['a']);
  expect(ask(threads, ['a'], 'A').id).toBe(id);
  expect(ask(threads, ['a', 'A', 'b'], 'B', 'It is noon.').id).toBe(id);
  expect(ask(new Threads(), ['a', 'A', 'b']).id).toBe(id);
});

test('runs with the same prompt are kept apart by their system prompt, or once the first has gone on', () => {
  const threads = new Threads();
  const first = ask(threads, ['a'], 'A').id;
  const other = ask(threads, ['a'], 'A', 'Be thorough.').id;
  expect(ask(threads, ['a', 'A', 'b'], 'B').id).toBe(first);
  const again = ask(threads, ['a'], 'A').id;
  expect(new Set([first, other, again]).size).toBe(3);
  expect(ask(threads, ['a', 'A', 'b', 'B', 'c']).id).toBe(first);
  expect(ask(threads, ['a', 'A', 'x']).id).toBe(again);
  expect(ask(threads, ['a', 'A', 'b'], 'B', 'Be thorough.').id).toBe(other);
});

test('example answers in a prompt do not join two runs', () => {
  const threads = new Threads();
  expect(ask(threads, ['2+2', '4', 'a'], 'A').id).not.toBe(ask(threads, ['2+2', '4', 'b']).id);
});

test('a trimmed history stays in its session, and only its new text is new', () => {
  const threads = new Threads();
  const { id } = ask(threads, ['a'], 'A');
  ask(threads, ['a', 'A', 'b'], 'B');
  const trimmed = ask(threads, ['b', 'B', 'b']);
  expect(trimmed.id).toBe(id);
  expect([0, 1, 2].map(trimmed.hasMoved)).toEqual([true, true, false]);
});
