import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { previewUndo } from '../../src-main/snapshots/preview.ts';
import { tempDir } from '../support/temp.ts';
import { pathsIn, scratchProject, treeOf } from './scratch.ts';

const FOLDERS = ['.', 'src', 'src/deep', 'with space', '.hidden'];
const NAMES = ['a', '.env', '-rf', 'é 日本', 'line\nbreak', '*'];

const place = fc.tuple(fc.constantFrom(...FOLDERS), fc.constantFrom(...NAMES)).map((parts) => path.join(...parts));
const content = fc.oneof(
  fc.uint8Array({ maxLength: 300 }),
  fc.constantFrom('', '\ufeffone\r\ntwo\r\n', 'no end of line'),
);
const thing = fc.oneof(
  { weight: 4, arbitrary: fc.record({ content, mode: fc.constantFrom(0o600, 0o644, 0o755, 0o444, 0o2750) }) },
  { weight: 1, arbitrary: fc.record({ link: fc.constantFrom('a', '..', 'nowhere', '../outside') }) },
);
const things = fc.array(fc.tuple(place, thing), { minLength: 1, maxLength: 10 });

test('whatever happened to a tree, undo brings every byte and mode back, deletes nothing and can be undone', async () => {
  const property = fc.asyncProperty(things, fc.subarray(FOLDERS), things, async (first, wiped, later) => {
    const { home, project, at, write, save, undo } = scratchProject();
    const put = ([name, { content, mode, link }]) => {
      rmSync(at(name), { force: true });
      mkdirSync(path.dirname(at(name)), { recursive: true });
      if (link) symlinkSync(link, at(name));
      else write(name, content, mode);
    };
    writeFileSync(path.join(home, 'outside'), 'untouched');
    first.forEach(put);
    mkdirSync(at('empty'), { mode: 0o710 });
    const before = treeOf(project);
    const { snapshot_id, whole } = await save();
    expect(whole).toBe(true);

    for (const folder of wiped) rmSync(at(folder), { recursive: true, force: true });
    later.forEach(put);
    const damaged = treeOf(project);
    const { rows, saved_as } = await undo(snapshot_id);
    expect(rows.filter(({ problem }) => problem)).toEqual([]);
    expect(treeOf(project)).toEqual({ ...damaged, ...before });

    if (saved_as) await undo(saved_as);
    expect(treeOf(project)).toEqual({ ...before, ...damaged });
    expect(readFileSync(path.join(home, 'outside'), 'utf8')).toBe('untouched');
  });
  await fc.assert(property, { seed: 15, numRuns: 50 });
});

test('undo writes through no symbolic link, whether the file or a folder above it has become one', async () => {
  const { write, save, undo, at, read } = scratchProject();
  write('config', 'saved');
  write('sub/deep/file', 'saved');
  const { snapshot_id } = await save();
  const outside = tempDir();
  writeFileSync(path.join(outside, 'victim'), 'untouched');
  const untouched = treeOf(outside);
  rmSync(at('config'));
  rmSync(at('sub'), { recursive: true });
  symlinkSync(path.join(outside, 'victim'), at('config'));
  symlinkSync(outside, at('sub'));

  const { rows } = await undo(snapshot_id);
  expect(rows.map(({ action }) => action)).toEqual(['overwrite', 'refuse', 'refuse', 'refuse']);
  expect(rows.at(-1).problem).toContain('symbolic link');
  expect(treeOf(outside)).toEqual(untouched);
  expect(read('config')).toBe('saved');
});

test('a project that is reached through a symbolic link is restored in its real place', async () => {
  const { home, project, write, save, undo, at, read } = scratchProject();
  write('a', 'saved');
  symlinkSync(project, path.join(home, 'shortcut'));
  const { snapshot_id } = await save(['../shortcut/a']);
  rmSync(at('a'));
  await undo(snapshot_id, ['../shortcut/a']);
  expect(read('a')).toBe('saved');
});

test('a damaged copy, a folder in the way, or a file that cannot be saved first leaves the path as it is', async () => {
  const { project, write, save, stored, undo, at, read } = scratchProject({ max_mb: 1 });
  for (const name of ['damaged', 'folder', 'huge', 'sound']) write(name, `saved ${name}`);
  const { snapshot_id } = await save(['damaged', 'folder', 'huge', 'sound']);
  const { folder, entries } = await stored(snapshot_id);
  writeFileSync(path.join(folder, entries[0].sha256), 'saved DAMAGED');
  rmSync(project, { recursive: true });
  write('damaged', 'newer');
  write('folder/inner', 'newer');
  write('huge', Buffer.alloc(1_100_000));

  const { rows } = await undo(snapshot_id);
  expect(rows.map(({ problem }) => problem)).toEqual([
    'its saved copy is damaged',
    expect.stringContaining('a folder has taken its place'),
    expect.stringContaining('could not be saved first'),
    undefined,
  ]);
  expect([read('damaged'), read('folder/inner'), lstatSync(at('huge')).size, read('sound')]).toEqual([
    'newer',
    'newer',
    1_100_000,
    'saved sound',
  ]);
});

test("git's version of a path goes beside the disk's, or in its place if there is no other", async () => {
  const { project, write, save, undo, at, read } = scratchProject();
  const inGit = (name, text, source) => ({
    path: at(name),
    foreign: true,
    bytes: Buffer.from(text),
    mode: 0o100755,
    source,
  });
  write('both', 'on disk');
  write('same', 'same');
  const { snapshot_id } = await save([
    inGit('both', 'staged', 'index'),
    'both',
    'same',
    inGit('same', 'same', 'index'),
    inGit('stashed', 'in a stash', 'stash@{0}'),
  ]);
  rmSync(project, { recursive: true });
  await undo(snapshot_id);
  expect(readdirSync(project).map((name) => [name, read(name)])).toEqual([
    ['both', 'on disk'],
    ['both.ember-index', 'staged'],
    ['same', 'same'],
    ['stashed', 'in a stash'],
  ]);
  expect(lstatSync(at('stashed')).mode).toBe(0o100755);
});

test('named paths restore only those, and one that was not saved changes nothing', async () => {
  const { project, write, save, undo, at } = scratchProject();
  for (const name of ['src/a', 'src2/b', 'c']) write(name, name);
  const { snapshot_id } = await save();
  rmSync(project, { recursive: true });
  await expect(undo(snapshot_id, ['c', 'typo'])).rejects.toThrow('holds nothing at');
  await undo(snapshot_id, ['src']);
  expect(pathsIn(project)).toEqual([at('src'), at('src/a')]);
});

test('the preview shows a diff of text with its secrets masked, sums the rest up, and writes nothing', async () => {
  const { project, write, save, stored, at } = scratchProject();
  const files = {
    '.env': 'REGION=eu\nSIGNER=plainwordsonly\n',
    'big.txt': 'line\n'.repeat(100_000),
    'crlf.txt': 'one\r\n',
    'logo.png': Buffer.from([137, 80, 0, 1]),
    'notes.md': 'kept\nmine\n',
    'run.sh': 'true\n',
  };
  for (const [name, text] of Object.entries(files)) write(name, text, 0o755);
  const { snapshot_id } = await save();
  for (const name of ['.env', 'big.txt', 'logo.png']) rmSync(at(name));
  write('crlf.txt', 'one\n', 0o755);
  write('notes.md', 'kept\ntheirs\n', 0o755);
  chmodSync(at('run.sh'), 0o644);
  const before = treeOf(project);

  const rows = await previewUndo(await stored(snapshot_id));
  expect(rows.map(({ notes, diff }) => [...notes, diff].join(''))).toEqual([
    expect.stringContaining('+SIGNER=[masked]'),
    'A large file of 488.3 KB.',
    'Only its line endings differ.',
    'A binary file of 4 B.',
    '@@ -1,2 +1,2 @@\n kept\n-theirs\n+mine',
    'Its mode goes back from 644 to 755.',
  ]);
  expect(treeOf(project)).toEqual(before);
});
