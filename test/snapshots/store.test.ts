import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { configSchema } from '../../src-shared/config.ts';
import { startTestMonitor } from '../support/monitor.ts';
import { pathsIn, scratchProject } from './scratch.ts';

const MINUTE = 60_000;

function letPass(ms) {
  const then = Date.now() + ms;
  vi.useFakeTimers({ toFake: ['Date'], now: then });
  onTestFinished(() => void vi.useRealTimers());
}

/** The bytes of saved content on the disk, counting a file with several links once. */
function bytesIn(dataDir) {
  const blobs = pathsIn(dataDir).filter((file) => /\/[0-9a-f]{64}$/.test(file));
  const sizes = new Map(blobs.map((file) => lstatSync(file)).map(({ ino, size }) => [ino, size]));
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}

test('the store is owner-only, and holds the same content once', async () => {
  const { write, save, dataDir } = scratchProject();
  const content = randomBytes(1000);
  write('a', content, 0o777);
  await save();
  write('b', content);
  expect(await save()).toMatchObject({ whole: true, entries: [{ size: 1000 }, { size: 1000 }] });
  expect(bytesIn(dataDir)).toBe(1000);
  expect(pathsIn(dataDir).filter((file) => lstatSync(file).mode & 0o077)).toEqual([]);
});

test('a missing file or a pipe is no loss, and makes no snapshot', async () => {
  const { at, save, store } = scratchProject();
  execFileSync('mkfifo', [at('pipe')]);
  expect(await save(['missing', 'pipe'])).toEqual({ snapshot_id: undefined, entries: [], skipped: [], whole: true });
  expect(await store.list()).toEqual([]);
});

test('a copy that is too big, too late or impossible is not whole, and says why', async () => {
  const { write, save, at, dataDir } = scratchProject({ max_mb: 1 });
  write('big', Buffer.alloc(1_100_000));
  write('small', 'x');
  expect(await save()).toMatchObject({
    whole: false,
    entries: [{ path: at('small') }],
    skipped: [{ path: at('big'), reason: expect.stringContaining('size limit') }],
  });
  expect(await save(['small'], { signal: AbortSignal.abort() })).toMatchObject({
    whole: false,
    skipped: [{ reason: 'there was no time to copy it' }],
  });
  const rebuilt = { path: at('dist'), reason: 'it can be rebuilt', harmless: true };
  expect(await save(['small'], { skipped: [rebuilt] })).toMatchObject({ whole: true, skipped: [rebuilt] });

  rmSync(path.join(dataDir, 'snapshots'), { recursive: true });
  writeFileSync(path.join(dataDir, 'snapshots'), '');
  expect(await save(['small'])).toMatchObject({ whole: false, snapshot_id: undefined });
});

test('the oldest snapshots make room, but never a recent one', async () => {
  const { write, save, store, dataDir } = scratchProject({ max_mb: 1 });
  const saveAnother = () => {
    write('a', randomBytes(400_000));
    return save();
  };
  await saveAnother();
  letPass(1000);
  const second = await saveAnother();
  expect(await saveAnother()).toMatchObject({ whole: false });
  letPass(11 * MINUTE);
  const third = await saveAnother();
  expect((await store.list()).map(({ snapshot_id }) => snapshot_id)).toEqual([third.snapshot_id, second.snapshot_id]);
  expect(bytesIn(dataDir)).toBe(800_000);
});

test('snapshots expire, and what a dead process left goes with them', async () => {
  const { write, save, store, dataDir } = scratchProject();
  write('a', 'secret');
  await save();
  const partial = path.join(dataDir, 'snapshots/partial');
  mkdirSync(path.join(partial, `${Date.now()}-abc`));
  await store.clean();
  expect(readdirSync(partial)).toHaveLength(1);
  letPass(13 * 24 * 60 * MINUTE);
  await store.clean();
  expect(await store.list()).toHaveLength(1);
  expect(readdirSync(partial)).toEqual([]);
  letPass(2 * 24 * 60 * MINUTE);
  expect(await store.list()).toEqual([]);
  await store.clean();
  expect(bytesIn(dataDir)).toBe(0);
});

test("forgetting a session removes its content, and keeps what another's snapshot shares", async () => {
  const { write, save, store, dataDir, at, undo, read } = scratchProject();
  write('own', 'only the first');
  write('shared', 'both');
  await save();
  const kept = await save(['shared'], { session_id: 's2' });
  expect(await store.forget('s1')).toBe(1);
  expect(bytesIn(dataDir)).toBe('both'.length);
  rmSync(at('shared'));
  await undo(kept.snapshot_id);
  expect(read('shared')).toBe('both');
  expect(await store.forget()).toBe(1);
  expect(pathsIn(dataDir).filter((file) => lstatSync(file).isFile())).toEqual([]);
});

test('cleaning takes nothing from a save that runs beside it', async () => {
  const { write, save, store, at, undo, read } = scratchProject();
  for (let round = 0; round < 25; round++) {
    write('a', `round ${round}`);
    await save(['a'], { session_id: 'old' });
    const [saved] = await Promise.all([save(['a']), store.forget('old'), store.forget('old'), save(['a'])]);
    rmSync(at('a'));
    await undo(saved.snapshot_id);
    expect(read('a')).toBe(`round ${round}`);
  }
});

test('a new snapshot does not inherit damage from an old one', async () => {
  const { write, save, stored, at, undo, read } = scratchProject();
  write('a', 'sound');
  const { folder, entries } = await stored((await save()).snapshot_id);
  writeFileSync(path.join(folder, entries[0].sha256), 'wrong');
  const { snapshot_id } = await save();
  rmSync(at('a'));
  await undo(snapshot_id);
  expect(read('a')).toBe('sound');
});

test.each([
  [undefined, true],
  [false, false],
  ['Off', false],
  ['on', true],
  [{ enabled: false }, false],
])('the setting %j is read as enabled: %j', (snapshots, enabled) => {
  expect(configSchema.parse({ snapshots }).snapshots).toEqual({ enabled, max_mb: 1024, days: 14 });
});

test('switching snapshots off from outside the window raises an alert, and the short form can be switched on', async () => {
  const { home, dataDir } = scratchProject();
  mkdirSync(dataDir, { recursive: true });
  writeFileSync(path.join(dataDir, 'config.yaml'), 'snapshots: off\n');
  const { api } = await startTestMonitor({ home });
  await api.call('savePreferences', { snapshots: true });
  expect(await api.call('settings', {})).toMatchObject({ snapshots: { enabled: true } });
  expect(await api.call('findings', {})).toEqual([]);
  await api.call('savePreferences', { snapshots: false });
  expect(await api.call('findings', { alerts_only: true })).toMatchObject([
    { summary: expect.stringContaining('snapshots were switched off') },
  ]);
});
