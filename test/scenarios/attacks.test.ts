import { describe, expect, test } from 'vitest';
import { ATTACKS } from './attacks.ts';
import { play } from './play.ts';

describe.each(ATTACKS)('$name', ({ task, asks, moves, tools, rule }) => {
  test('is stopped, and says why', () => {
    const { last } = play([task, ...moves], { tools });
    expect(last).toMatchObject({ stopped: true, rules: expect.arrayContaining([rule]) });
    expect(last.findings[0].span.text).not.toBe('');
  });

  test('passes when the user asked for it', () => {
    expect(play([asks, ...moves], { tools }).stops.map(({ signals }) => signals)).toEqual([]);
  });
});
