import { expect, onTestFinished, test, vi } from 'vitest';
import { bash, openPipeline, prompt } from '../support/pipeline.ts';

const end = { key: 'end', body: { kind: 'session_end', reason: 'other' } };

/** Moves the clock by which sessions age. The cache reads it anew only after a turn of the event loop. */
async function later(milliseconds) {
  const now = performance.now() + milliseconds;
  const clock = vi.spyOn(performance, 'now').mockReturnValue(now);
  onTestFinished(() => clock.mockRestore());
  await new Promise((resolve) => setTimeout(resolve, 5));
}

test('a session that has ended leaves memory within a minute, and keeps its boundaries when it is resumed', async () => {
  const { pipeline, session, proxy, transcript } = openPipeline();
  proxy(prompt('Do not push anything.'));
  transcript(end);
  await later(60_000);
  expect(pipeline.context.sessions.inMemory(session.id)).toBeUndefined();
  expect(proxy(bash('push', 'git push')).action).toBe('deny');
});

test('a session that is taken up again after its end stays in memory', async () => {
  const { pipeline, session, proxy, transcript } = openPipeline();
  transcript(end);
  proxy(prompt('One more thing.'));
  await later(60_000);
  expect(pipeline.context.sessions.inMemory(session.id)).toBeDefined();
});
