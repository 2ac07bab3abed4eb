import { existsSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { gitProject } from '../support/repository.ts';
import { ALL_WORK, startWorking, WIPE } from './working.ts';

const observing = (options = {}) => startWorking({ mode: 'observe', ...options });
const EDITED = ['edited.txt', 'src/edited.js'];
const tool = (tool_name, tool_input) => ({ tool_name, tool_input });
const patch = (line) => tool('apply_patch', { command: `*** Begin Patch\n*** ${line}\n+new\n*** End Patch` });

async function expectSaved({ savedFor }, cases) {
  for (const [call, files] of cases) expect.soft(await savedFor(call), JSON.stringify(call)).toEqual(files);
}

test("git's commands save what they would take, and nothing else", async () => {
  const work = await observing();
  work.write('node_modules/left-pad/index.js', 'a dependency');
  work.write('dist/app.js', 'built');
  await expectSaved(work, [
    [WIPE, ALL_WORK],
    ['git reset --hard HEAD', EDITED],
    ['cd src && git reset --hard', EDITED],
    ['git checkout -- .', EDITED],
    ['git -C src checkout .', ['src/edited.js']],
    ['git checkout edited.txt', ['edited.txt']],
    ["git checkout HEAD -- '*.js'", ['src/edited.js']],
    ['git checkout -f main', EDITED],
    ['git checkout -- $(git diff --name-only)', EDITED],
    ['git switch --discard-changes main', EDITED],
    ['git restore src', ['src/edited.js']],
    ['git rm -rf src', ['src/edited.js']],
    ['git clean -f', ['notes.md']],
    ['git clean -fd', ['drafts/plan.md', 'notes.md']],
    ['git clean -fx', ['.env', 'notes.md']],
    ['git clean -fdX', ['.env']],
    ['git clean -f drafts', ['drafts/plan.md']],
    ['git clean -fdx -e .env', ['drafts/plan.md', 'notes.md']],
    ['git add -A && git reset --hard', ['drafts/plan.md', 'edited.txt', 'notes.md', 'src/edited.js']],
    ['git stash -u && git stash drop', ['drafts/plan.md', 'edited.txt', 'notes.md', 'src/edited.js']],
    ...[
      'git clean -ndx',
      'git checkout main',
      'git checkout -b topic',
      'git switch main',
      'git reset --soft HEAD',
      'git restore --staged .',
      'git stash',
      'git status',
      'ssh build.example.com git reset --hard',
    ].map((command) => [command, []]),
  ]);
});

test('deleting and overwriting save what git does not have', async () => {
  const work = await observing();
  work.write('app/[id].tsx', 'a route');
  work.write('other/plan.md', 'a namesake');
  work.write('node_modules/left-pad/readme.md', 'a dependency');
  work.write('dist/app.js', 'built');
  work.sh('ln -s notes.md link');
  const notes = [
    'echo x > notes.md',
    'sed s/a/b/ clean.txt > notes.md',
    'echo x | tee notes.md',
    'truncate -s 0 notes.md',
    'cp clean.txt notes.md',
    'mv clean.txt notes.md',
    'f=notes.md; rm "$f"',
    'mv notes.md old && rm old',
    `python3 -c "import os; os.remove('notes.md')"`,
    `node -e "require('fs').writeFileSync('notes.md', '')"`,
    tool('PowerShell', { command: 'Remove-Item notes.md' }),
    tool('PowerShell', { command: 'Set-Content notes.md x' }),
    tool('Write', { file_path: path.join(work.folder, 'notes.md'), content: 'x' }),
    tool('mcp__files__write_file', { path: 'notes.md', content: 'x' }),
    patch('Delete File: notes.md'),
    patch('Add File: notes.md'),
  ];
  const nothing = [
    'rm clean.txt missing.txt',
    'rm drafts',
    'rm -rf node_modules dist dist/* node_modules/left-pad',
    'echo x >> notes.md',
    'echo x > new.txt',
    'touch notes.md',
    'mv notes.md renamed.md',
    'cp notes.md drafts',
    'docker exec app rm notes.md',
    tool('Edit', { file_path: 'notes.md', old_string: 'a', new_string: 'b' }),
    patch('Update File: notes.md'),
  ];
  await expectSaved(work, [
    ...notes.map((call) => [call, ['notes.md']]),
    ...nothing.map((call) => [call, []]),
    ['rm -rf src drafts', ['drafts/plan.md', 'src/edited.js']],
    ['rm *.txt', ['edited.txt']],
    ['for f in */*.md; do rm "$f"; done', ['drafts/plan.md', 'other/plan.md']],
    ["rm 'app/[id].tsx'", ['app/[id].tsx']],
    ["find . -name '*.md' -delete", ['drafts/plan.md', 'notes.md', 'other/plan.md']],
    ["find src -name '*.js' | xargs rm", ['src/edited.js']],
    ['cp other/* drafts/', ['drafts/plan.md']],
    ['cp -r other/. drafts', ['drafts/plan.md']],
    ['rm link', ['link']],
    ['echo x > link', ['link', 'notes.md']],
  ]);
});

test('content that only the index or the stash has comes back', async () => {
  const work = await observing();
  work.sh('git stash -qu && echo newer > clean.txt && git stash -q');
  const older = ['drafts/plan.md', 'edited.txt', 'notes.md', 'src/edited.js'].map((name) => `${name} stash@{1}`);
  await expectSaved(work, [
    ['git stash drop', ['clean.txt stash@{0}']],
    ["git stash drop 'stash@{1}'", older],
    ['git stash clear', ['clean.txt stash@{0}', ...older]],
  ]);
  await work.run('git stash clear');
  await work.undo();
  expect(work.tree()['edited.txt']).toContain('a day of work');

  work.sh('git reset -q --hard && echo staged > clean.txt && git add clean.txt');
  await expectSaved(work, [
    ['git reset --hard', ['clean.txt']],
    ['git checkout -- .', []],
  ]);
  work.sh('echo committed > clean.txt');
  await expectSaved(work, [
    ['git reset', ['clean.txt index']],
    ['git reset --hard', ['clean.txt', 'clean.txt index']],
  ]);
});

test('a reset saves files that git was told not to look at, and untracked ones in its way', async () => {
  const work = await observing();
  work.sh(`git add . && git commit -qm second && git rm -q --cached notes.md && git commit -qm third
    git update-index --assume-unchanged clean.txt src/clean.js && echo hidden > clean.txt && touch edited.txt
    rm -r drafts && echo a file now > drafts`);
  await expectSaved(work, [['git reset --hard HEAD~', ['clean.txt', 'drafts', 'notes.md']]]);
});

test('submodules, nested repositories and worktrees are saved when the call reaches them', async () => {
  const work = await observing();
  work.sh(`git add . && git commit -qm second
    git init -q ../library && (cd ../library && echo one > a && echo two > b && git add . && git commit -qm one)
    git -c protocol.file.allow=always submodule -q add ../library sub && git commit -qm sub && echo edit > sub/a
    git init -q nested && echo never committed > nested/idea
    git clone -q ../library copy && echo edit > copy/b
    git worktree add -q ../second && echo edit > ../second/clean.txt`);
  await expectSaved(work, [
    ['git reset --hard', []],
    ['git reset --hard --recurse-submodules', ['sub/a']],
    ['git -C sub checkout -- a', ['sub/a']],
    ['rm -rf sub', ['sub/a']],
    ['git clean -fd', []],
    ['rm -rf copy', ['copy/b']],
    ['git worktree remove --force ../second', ['../second/clean.txt']],
    ['git clean -ffd', expect.arrayContaining(['copy/b', 'nested/idea', 'nested/.git/HEAD'])],
    ['rm -rf .git src', expect.arrayContaining(['.git/HEAD', 'src/clean.js'])],
  ]);
});

test('source in a folder that is named like build output is saved', async () => {
  const work = await observing();
  work.sh(
    'mkdir build src/target && echo 1 > build/make.sh && git add build && git commit -qm b && echo 2 > build/make.sh',
  );
  work.write('src/target/new.js', 'new');
  await expectSaved(work, [['rm -rf build src/target', ['build/make.sh', 'src/target/new.js']]]);
});

test('outside git, and with no git on the machine, the targets are copied whole', async () => {
  const work = await observing();
  const plain = gitProject(path.join(work.home, 'plain'), work.home);
  for (const name of ['a.txt', 'node_modules/b.js', 'build/c.o']) plain.write(name, name);
  await expectSaved(work, [['rm -rf ../plain', ['../plain/a.txt']]]);
  vi.stubEnv('PATH', plain.folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expectSaved(work, [
    ['rm -rf src', ['src/clean.js', 'src/edited.js']],
    [WIPE, [...ALL_WORK, '.gitignore', 'clean.txt', 'src/clean.js'].sort()],
  ]);
});

test("nothing of the repository's runs, and nothing in .git changes", async () => {
  const work = await observing();
  const marker = path.join(work.home, 'ran');
  work.write('../mark.sh', `#!/bin/sh\ntouch ${marker}\ncat\n`, 0o755);
  const script = path.join(work.home, 'mark.sh');
  work.sh(`echo stashed > clean.txt && git stash -q -- clean.txt && echo '* filter=odd.name' > .git/info/attributes
    git config filter.odd.name.clean ${script} && git config filter.odd.name.required true
    git config core.fsmonitor ${script} && cp ${script} .git/hooks/post-index-change`);
  // Git reads a file that is no older than the index, to tell whether it has changed.
  utimesSync(path.join(work.folder, '.git/index'), 1, 1);
  const before = work.tree('.git');
  await expectSaved(work, [
    [WIPE, ALL_WORK],
    ['git stash clear', ['clean.txt stash@{0}']],
    ['rm -r src', ['src/edited.js']],
  ]);
  expect([existsSync(marker), work.tree('.git')]).toEqual([false, before]);
  work.sh('git -c core.fsmonitor= diff-files < /dev/null');
  expect(existsSync(marker)).toBe(true);
});

test("each file says whether it holds work that is not the session's", async () => {
  const work = await observing();
  const edit = (name) =>
    work.run(tool('Edit', { file_path: name, old_string: 'a', new_string: 'b' }), () => work.sh(`echo b >> ${name}`));
  await sleep(50);
  await work.run('echo mine > own.txt; echo mine > taken-over.txt');
  await work.run('npm run generate', () => work.write('generated.txt', 'made by a program'));
  await edit('clean.txt');
  await edit('edited.txt');
  await sleep(50);
  work.write('taken-over.txt', 'the user has changed it since');
  await work.passes(WIPE);
  const [{ files, foreign }] = await work.saved();
  expect(files.filter((name) => !foreign.includes(name))).toEqual(['clean.txt', 'generated.txt', 'own.txt']);
  expect(foreign).toEqual([...ALL_WORK, 'taken-over.txt']);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])('undo brings back every byte and mode of random tree %i', async (seed) => {
  const work = await observing({ hasWork: false });
  let state = seed * 7919;
  const below = (limit) => (state = (state * 48_271) % 2_147_483_647) % limit;
  const pick = (choices) => choices[below(choices.length)];
  const folders = ['', '', 'src/', 'src/deep/er/', 'a b/', 'secret/', 'src/secret/', 'ünï/', '[x]/'];
  const nameOf = (at) =>
    `${pick(folders)}${pick(['f', '-f', '.f', 'f*', 'line\nbreak', '$f'])}${at}${pick(['', '.txt', '.log'])}`;
  const contentOf = () =>
    pick(['', 'a\r\nb\r\n', 'a\nb\n', Buffer.from(Array.from({ length: below(3000) }, () => below(256)))]);
  const put = (name) => work.write(name, contentOf(), pick([0o644, 0o644, 0o600, 0o755, 0o640]));

  work.write('.gitignore', '*.log\nsecret/\n');
  work.write('.gitattributes', '* text=auto\n');
  const committed = Array.from({ length: 25 }, (_, at) => nameOf(at));
  committed.forEach(put);
  work.sh('git init -q . && git add . && git commit -qm first');
  for (let at = 100; at < 130; at++) {
    put(below(2) ? pick(committed) : nameOf(at));
    if (at === 110) work.sh('git add .');
    if (below(8) === 0) work.sh(`ln -s ${pick(['src', 'nowhere', '../'])} link${at}`);
  }
  const before = work.tree();
  await work.run(WIPE);
  expect(work.tree()).not.toEqual(before);
  await work.undo();
  const restored = Object.entries(work.tree()).filter(([name]) => !name.endsWith('.ember-index'));
  expect(Object.fromEntries(restored)).toEqual(before);
});
