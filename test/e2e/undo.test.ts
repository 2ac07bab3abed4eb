import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { pathsIn, scratchProject, treeOf } from '../snapshots/scratch.ts';
import { BIN, cliIn } from '../support/cli.ts';
import { needsTerminal } from '../support/desktop-tools.ts';
import { NO_UPSTREAM } from '../support/monitor.ts';

const SAVER = path.join(import.meta.dirname, '../snapshots/saver.ts');

function setUp() {
  const cli = cliIn();
  const scratch = scratchProject({ home: cli.home });
  const startSaver = (files) => spawn(process.execPath, [SAVER, cli.dataDir, ...files], { env: {} });
  return { ...scratch, cli, startSaver };
}

/** Kills the process as soon as a file with such a name appears in the folder. */
async function killAtFirst(child, folder, name) {
  const watcher = watch(folder, (_event, file) => name.test(file) && child.kill('SIGKILL'));
  const [, signal] = await once(child, 'exit');
  watcher.close();
  expect(signal).toBe('SIGKILL');
}

test.each(['down', 'up'])('snapshots, undo and forget with the monitor %s', async (state) => {
  const { cli, project, write, save, at, read } = setUp();
  if (state === 'up') await cli.daemon(NO_UPSTREAM);
  expect(await cli.rows('snapshots')).toEqual([]);
  write('notes.md', 'mine \x1b[2J\u202e\n');
  write('run.sh', 'true\n', 0o755);
  const before = treeOf(project);
  const other = await save(['run.sh'], { session_id: 's10' });
  const { snapshot_id } = await save(undefined, { skipped: [{ path: at('dist'), reason: 'it can be rebuilt' }] });
  write('notes.md', 'theirs\n');
  rmSync(at('run.sh'));

  expect(await cli.rows('snapshots')).toMatchObject([{ snapshot_id }, { snapshot_id: other.snapshot_id }]);
  expect(await cli.rows('snapshots', '--session', 's1')).toMatchObject([
    { snapshot_id, session_id: 's1', event_id: 'e1', files: 2, bytes: 18, skipped: 1 },
  ]);
  const shown = await cli.run('undo', snapshot_id.slice(0, 8), '--dry-run');
  expect(shown).toMatchObject({ code: 0, stderr: '' });
  expect(shown.stdout).toContain('overwrite notes.md\n  @@ -1,1 +1,1 @@\n  -theirs\n  +mine \\u{1b}[2J\\u{202e}\n');
  expect(shown.stdout).toContain(`Not saved: ${at('dist')} (it can be rebuilt)`);
  expect(await cli.run('undo', snapshot_id)).toMatchObject({ code: 2, stderr: expect.stringContaining('add --yes') });
  expect(await cli.run('undo', 'zz', '-y')).toMatchObject({
    code: 2,
    stderr: 'ember-agent: no snapshot has the id zz\n',
  });
  expect(await cli.run('undo', snapshot_id, 'typo', '-y')).toMatchObject({ code: 2 });
  expect(read('notes.md')).toBe('theirs\n');

  const [{ saved_as }] = await cli.rows('undo', snapshot_id, 'project/notes.md', '--yes');
  expect(existsSync(at('run.sh'))).toBe(false);
  expect(await cli.run('undo', snapshot_id, '--yes')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Restored 1 file.'),
  });
  expect(treeOf(project)).toEqual(before);
  await cli.run('undo', saved_as, '--yes');
  expect(read('notes.md')).toBe('theirs\n');

  rmSync(at('run.sh'));
  mkdirSync(at('run.sh'));
  expect(await cli.run('undo', snapshot_id, '-y')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('run.sh was not restored'),
  });

  expect((await cli.run('forget', 's1')).code).toBe(0);
  expect(await cli.rows('snapshots')).toMatchObject([{ session_id: 's10' }]);
  expect((await cli.run('forget')).code).toBe(2);
  expect(await cli.rows('forget', '--snapshots')).toEqual([{ snapshots: 1 }]);
  expect(readdirSync(path.join(cli.dataDir, 'snapshots/pool'))).toEqual([]);
});

describe('on a terminal', () => {
  needsTerminal();

  test('undo asks, and restores only after a yes, even when the log cannot be read', async () => {
    const { cli, write, save, read } = setUp();
    write('a', 'saved');
    const { snapshot_id } = await save();
    write('a', 'newer');
    writeFileSync(path.join(cli.dataDir, 'monitor.db'), 'not a database');
    async function answer(text) {
      const command = `'${process.execPath}' '${BIN}' undo ${snapshot_id}`;
      const child = spawn('script', ['-qec', command, '/dev/null'], { env: { HOME: cli.home, PATH: '/usr/bin:/bin' } });
      child.stdout.on('data', (chunk) => String(chunk).includes('[y/N]') && child.stdin.write(text));
      return [(await once(child, 'exit'))[0], read('a')];
    }
    expect(await answer('\r')).toEqual([1, 'newer']);
    expect(await answer('y\r')).toEqual([0, 'saved']);
  });
});

/** Enough files that a process is still busy with them when the kill arrives. */
const manyFiles = () => new Map(Array.from({ length: 120 }, (_, n) => [`f${n}`, randomBytes(200_000)]));

test('several processes save at once, and one that is killed halfway leaves no half snapshot', async () => {
  const { cli, project, write, at, store, undo, startSaver } = setUp();
  const files = manyFiles();
  for (const [name, content] of files) write(name, content);
  const pool = path.join(cli.dataDir, 'snapshots/pool');
  mkdirSync(pool, { recursive: true });
  await killAtFirst(startSaver(pathsIn(project)), pool, /./);
  expect(await store.list()).toEqual([]);

  const saves = await Promise.all([1, 2, 3].map(() => json(startSaver(pathsIn(project)).stdout)));
  for (const { snapshot_id, whole } of saves) {
    expect(whole).toBe(true);
    rmSync(project, { recursive: true });
    await undo(snapshot_id);
    for (const [name, content] of files) expect(readFileSync(at(name)).equals(content)).toBe(true);
  }
});

test('a kill during a restore leaves each file whole, and loses neither version', async () => {
  const { cli, project, write, save, at, store, undo } = setUp();
  const [saved, newer] = [manyFiles(), manyFiles()];
  const holding = (files) => [...files].filter(([name, content]) => readFileSync(at(name)).equals(content)).length;
  for (const [name, content] of saved) write(name, content);
  const { snapshot_id } = await save();
  for (const [name, content] of newer) write(name, content);

  const child = cli.start(['undo', snapshot_id, '--yes']);
  child.stdout.resume();
  await killAtFirst(child, project, /^f\d/);
  expect(holding(saved)).toBeGreaterThan(0);
  expect(holding(newer)).toBeGreaterThan(0);
  expect(holding(saved) + holding(newer)).toBe(saved.size);
  const [overwritten] = await store.list();

  expect((await cli.run('undo', snapshot_id, '--yes')).code).toBe(0);
  expect(holding(saved)).toBe(saved.size);
  expect(readdirSync(project)).toHaveLength(saved.size);
  await undo(overwritten.snapshot_id);
  expect(holding(newer)).toBe(newer.size);
});
