import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { JobFailed, WorkerPool } from '../../src-main/workers/pool.ts';
import { UserError } from '../../src-shared/errors.ts';
import { tempDir } from '../support/temp.ts';

const LONG_ENOUGH = 25_000;

function openPool() {
  const pool = new WorkerPool({ script: new URL('fickle-worker.ts', import.meta.url), threads: 1 });
  onTestFinished(() => pool.close());
  return pool;
}

test('a job whose thread crashes is run again on a new one', async () => {
  expect(await openPool().run('crashOnce', path.join(tempDir(), 'crashed'), LONG_ENOUGH)).toBe('done');
});

test.each([
  ['crash', LONG_ENOUGH, /crashed/],
  ['hang', 200, /took more than/],
])('after a job that can only %s, the one queued behind it is still done', async (name, deadlineMs, reason) => {
  const pool = openPool();
  const [failed, next] = await Promise.allSettled([
    pool.run(name, null, deadlineMs),
    pool.run('double', 21, LONG_ENOUGH),
  ]);
  expect(failed.reason).toBeInstanceOf(JobFailed);
  expect(failed.reason.message).toMatch(reason);
  expect(next.value).toBe(42);
});

test("a job's own refusal arrives as it was thrown", async () => {
  await expect(openPool().run('refuse', null, LONG_ENOUGH)).rejects.toStrictEqual(new UserError('no such thing'));
});

test('closing ends a running job', async () => {
  const pool = openPool();
  const failure = pool.run('hang', null, LONG_ENOUGH).catch((error) => error);
  await pool.close();
  expect(await failure).toBeInstanceOf(JobFailed);
});
