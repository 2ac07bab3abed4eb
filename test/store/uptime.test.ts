import { expect, test } from 'vitest';
import { Uptime } from '../../src-main/store/uptime.ts';

const MINUTE = 60_000;
const at = (minutes) => new Date(minutes * MINUTE).toISOString();

function computer() {
  const values = new Map();
  const time = { now: 10, booted: 0, awake: 10 };
  const clock = {
    now: () => time.now * MINUTE,
    bootedAt: () => time.booted * MINUTE,
    awake: () => time.awake * MINUTE,
  };
  return { time, start: () => new Uptime(values, clock) };
}

test.for([
  ['quit', true],
  ['killed', false],
])('a monitor that was %s was down from its last beat', ([cause, isLast]) => {
  const { time, start } = computer();
  const first = start();
  time.now = 11;
  first.beat({ isLast });
  expect(first.downtimeSince(at(0))).toEqual([]);
  time.now = 20;
  const second = start();
  expect(second.downtimeSince(at(0))).toEqual([{ from: at(11), to: at(20), cause }]);
  expect(second.downtimeSince(at(20))).toEqual([]);
});

test.for([
  ['asleep', 10],
  ['frozen', 70],
])('missed beats are told apart by the waking clock: %s', ([cause, awake]) => {
  const { time, start } = computer();
  const uptime = start();
  Object.assign(time, { now: 70, awake });
  expect(uptime.downtimeSince(at(0))).toEqual([{ from: at(10), to: at(70), cause }]);
});

test('a restart of the computer splits the downtime', () => {
  const { time, start } = computer();
  start();
  Object.assign(time, { now: 100, booted: 90 });
  expect(start().downtimeSince(at(0))).toEqual([
    { from: at(90), to: at(100), cause: 'not_started' },
    { from: at(10), to: at(90), cause: 'off' },
  ]);
});

test('the record is bounded, and a clock that is set back adds nothing', () => {
  const { time, start } = computer();
  for (; time.now < 200; time.now++) start();
  time.now = 50;
  const downtime = start().downtimeSince(at(0));
  expect(downtime).toHaveLength(100);
  expect(downtime[0].to).toBe(at(199));
});
