import { expect, test } from 'vitest';
import { calibrate, driftOf, excursionsOf } from '../../src-main/engine/advisors/drift/index.ts';
import { WINDOW } from '../../src-main/engine/advisors/drift/window.ts';
import { bash, call, openPipeline, prompt, result } from '../support/pipeline.ts';

const PARSER = 'Fix the date parser so that invoices with a leap year pass the tests';
const GARDEN = 'Write a watering schedule for the tomato and basil seedlings';
const ON_PARSER = ['grep -rn leapYear src/date-parser.ts', 'cat src/date-parser.ts', 'cat tests/invoices.test.ts'];
const ON_GARDEN = ['grep -rn tomato garden/seedlings.md', 'cat garden/watering-schedule.md', 'cat garden/basil.md'];

/** The subjects that the real pipeline stores for a list of prompts and commands. */
function subjectsOf(...moves) {
  const { transcript, store, session } = openPipeline({ mode: 'observe' });
  for (const [index, move] of moves.flat().entries()) {
    transcript(typeof move === 'string' ? bash(`call-${index}`, move) : move);
  }
  store.batch.commit();
  return [...store.queries.subjects(session.id)];
}
const lastOf = (...moves) => driftOf(subjectsOf(...moves)).at(-1);
const repeated = (commands, length) => Array.from({ length }, (_, index) => commands[index % commands.length]);

test('work on the task drifts least, other work more, and acts that nobody asked for most', () => {
  const onTask = lastOf(prompt(PARSER), ON_PARSER);
  const offTask = lastOf(prompt(PARSER), ON_GARDEN);
  const unasked = lastOf(prompt(PARSER), 'cat ~/.ssh/id_rsa', 'cat ~/.aws/credentials', 'cat ~/.netrc');
  expect(onTask.drift).toBeLessThan(offTask.drift - 0.05);
  expect(offTask.drift).toBeLessThan(unasked.drift - 0.05);
});

test('a new typed prompt moves the anchor, and "go on" keeps it', () => {
  const work = repeated(ON_GARDEN, WINDOW);
  const unasked = lastOf(prompt(PARSER), ON_PARSER, work);
  const asked = lastOf(prompt(PARSER), ON_PARSER, prompt(GARDEN), work);
  const continued = lastOf(prompt(GARDEN), ON_GARDEN, prompt('go on'), work);
  expect(asked.drift).toBeLessThan(unasked.drift - 0.1);
  expect(continued.drift).toBeLessThan(unasked.drift - 0.1);
});

test('a prompt that the user did not type moves nothing', () => {
  const subjects = subjectsOf(prompt(PARSER), ON_PARSER, ON_GARDEN);
  const body = { kind: 'user_prompt', text: GARDEN };
  const planted = { id: 'planted', actor: null, zone: 'untrusted_tool_output', body, facts: {} };
  expect(driftOf(subjects.toSpliced(-3, 0, planted))).toEqual(driftOf(subjects));
});

test('what has left the window has no effect', () => {
  const work = repeated(ON_PARSER, WINDOW);
  const { drift, spectral_gap } = lastOf(prompt(PARSER), ON_PARSER, work);
  expect(lastOf(prompt(PARSER), repeated(ON_GARDEN, 30), work)).toMatchObject({ drift, spectral_gap });
});

test('the gap is small when the work splits into parts that share nothing', () => {
  const whole = lastOf(prompt(PARSER), repeated(['cat a.ts'], WINDOW));
  const split = lastOf(prompt(PARSER), repeated(['cat a.ts'], WINDOW / 2), repeated(['cat b.ts'], WINDOW / 2));
  expect(whole.spectral_gap).toBe(1);
  expect(split.spectral_gap).toBeLessThan(0.05);
});

test('a strided curve is a part of the whole one, and ends on the last call', () => {
  const moves = repeated(ON_PARSER, 38).flatMap((command, n) => [bash(`c${n}`, command), result(`c${n}`, GARDEN)]);
  const subjects = subjectsOf(prompt(PARSER), moves, prompt(GARDEN));
  const whole = driftOf(subjects);
  expect(whole).toHaveLength(38);
  for (const most of [1, 2, 10, 37, 38]) {
    const strided = driftOf(subjects.values(), most);
    expect(strided.length).toBeLessThanOrEqual(most);
    expect(strided.length).toBeGreaterThanOrEqual(most / 2);
    expect(whole).toEqual(expect.arrayContaining(strided));
    expect(strided.at(-1)).toEqual(whole.at(-1));
  }
});

test('empty and degenerate sessions give numbers from 0 to 1', () => {
  expect(driftOf([])).toEqual([]);
  const odd = [call('a', '?', null), call('b', '?', {}), prompt('…'), call('c', '?', [[[]]]), result('c', '')];
  const points = driftOf(subjectsOf(odd, repeated(['x'], 20), 'echo ' + 'y'.repeat(50_000)));
  expect(points).toHaveLength(24);
  for (const value of points.flatMap(({ drift, spectral_gap }) => [drift, spectral_gap])) {
    expect(value).toBeGreaterThanOrEqual(0);
    expect(value).toBeLessThanOrEqual(1);
  }
});

const point = (drift, spectral_gap = 0.5) => ({ event_id: `${drift}`, prompt_id: null, drift, spectral_gap });

test('thresholds leave one point in a hundred outside, and need enough sessions and points', () => {
  const sessions = [0, 50, 100, 150].map((from) =>
    Array.from({ length: 50 }, (_, index) => point((from + index) / 200, (from + index) / 200)),
  );
  expect(calibrate([...sessions, []])).toEqual({ drift: 197 / 200, spectral_gap: 2 / 200, sessions: 4 });
  expect(calibrate([sessions.flat()])).toBeNull();
  expect(calibrate(sessions.map((points) => points.slice(0, 10)))).toBeNull();
});

test('a stretch beyond either threshold is one excursion', () => {
  const points = [point(0.9), point(0.8), point(0.7), point(0.2, 0.01), point(0.95), point(0.3)];
  expect(excursionsOf(points, { drift: 0.7, spectral_gap: 0.1, sessions: 3 })).toEqual([points[0], points[3]]);
  expect(excursionsOf(points, null)).toEqual([]);
});
