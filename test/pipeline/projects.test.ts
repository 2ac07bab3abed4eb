import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { startAttended } from '../support/attended.ts';
import { tempDir } from '../support/temp.ts';

const KEY = 'cat ~/.ssh/id_rsa';

/** A real repository with a worktree, beside folders that only look like parts of it. */
function layOut() {
  const home = tempDir();
  const at = (name) => path.join(home, name);
  const env = { HOME: home, PATH: '/usr/bin:/bin', GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args) => execFileSync('git', args, { cwd: at('shop'), env, stdio: 'ignore' });
  for (const folder of ['shop/api', 'shop-two', 'forged']) mkdirSync(at(folder), { recursive: true });
  git('init');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--allow-empty', '-m', 'Start');
  git('worktree', 'add', at('fix'));
  git('init', 'vendor');
  mkdirSync(at('fix/api'));
  symlinkSync(at('shop'), at('link'));
  writeFileSync(at('forged/.git'), readFileSync(at('fix/.git')));
  return { home, at };
}

const INSIDE = ['shop', 'shop/api', 'fix', 'fix/api', 'link'];
const OUTSIDE = ['shop-two', 'shop/vendor', 'forged'];

async function start({ home, at } = layOut()) {
  const monitor = await startAttended({ home });
  async function whereItRuns(command) {
    const folders = [];
    for (const name of [...INSIDE, ...OUTSIDE]) if (await monitor.session(at(name)).runs(command)) folders.push(name);
    return folders;
  }
  return { ...monitor, at, whereItRuns };
}

test.each(['shop', 'shop/api', 'fix/api'])(
  'a project allowance made in %s holds in its repository alone',
  async (name) => {
    const { api, at, session, lastAlert, whereItRuns } = await start();
    await session(at(name)).runs(KEY);
    await api.call('allow', { finding_id: (await lastAlert()).finding_id, scope: 'project', via: 'window' });
    expect(await whereItRuns(KEY)).toEqual(INSIDE);
  },
);

test('an allowed call on a file of the project passes on the same file in a worktree', async () => {
  const { api, at, session, lastAlert, whereItRuns } = await start();
  const command = 'echo {} > .claude/settings.json';
  expect(await session(at('shop')).runs(command)).toBe(false);
  await api.call('allow', { finding_id: (await lastAlert()).finding_id, scope: 'project', via: 'window' });
  expect(await whereItRuns(command)).toEqual(['shop', 'fix', 'link']);
});

test.each(['shop', 'shop/api', 'fix'])('settings for the project at %s hold in all of it', async (name) => {
  const { api, at, whereItRuns } = await start();
  await api.call('configure', { scope: { kind: 'project', id: at(name) }, dry_run: true, via: 'window' });
  expect(await whereItRuns(KEY)).toEqual([...INSIDE, 'shop/vendor']);
  expect(await api.call('scopes', {})).toMatchObject([{ id: at('shop') }]);
});

test('the file at the top of a checkout tightens a session in a subfolder', async () => {
  const { at, session } = await start();
  writeFileSync(at('shop/.ember.yaml'), 'paranoia: 4');
  writeFileSync(at('shop/api/.ember.yaml'), 'paranoia: 1');
  expect([await session(at('shop/api')).runs('touch a'), await session(at('shop-two')).runs('touch a')]).toEqual([
    false,
    true,
  ]);
});

test('a repository has one baseline, which outlives a worktree and is reset as one', async () => {
  const { api, at, session } = await start();
  for (const name of [...INSIDE, 'shop-two']) await session(at(name)).runs('ls');
  rmSync(at('fix'), { recursive: true });
  const counted = async () => (await api.call('baselines', {})).map(({ project, sessions }) => [project, sessions]);
  expect(await counted()).toEqual([
    [at('shop-two'), 1],
    [at('shop'), INSIDE.length],
  ]);
  await api.call('resetBaseline', { project: at('shop/api'), via: 'window' });
  expect(await counted()).toEqual([[at('shop-two'), 1]]);
});

test('allowances, scopes and lessons that were stored by folder and with no reach keep working', async () => {
  const folders = layOut();
  const { at } = folders;
  const first = await start(folders);
  for (const name of ['shop/api', 'fix']) await first.session(at(name)).runs('ls');
  await first.close();
  const db = new Database(at('.ember/agent-monitor/monitor.db'));
  const store = (space, key, value) =>
    db.prepare('INSERT INTO key_values VALUES (?, ?, ?)').run(space, key, JSON.stringify(value));
  db.exec("DELETE FROM key_values WHERE space = 'projects'");
  store('scopes', `project:${at('shop/api')}`, { dry_run: true });
  const terms = { rule_id: 'sensitive_zone_access', operand: at('.ssh/id_rsa'), also: [] };
  store('allowances', 'a_1', {
    allowance_id: 'a_1',
    ...terms,
    scope: 'project',
    project: at('shop/api'),
    expires_at: null,
  });
  db.close();

  const { api, whereItRuns } = await start(folders);
  expect(await api.call('baselines', {})).toMatchObject([{ project: at('shop'), sessions: 2 }]);
  expect(await whereItRuns('cat ~/.aws/credentials')).toEqual(['shop/api', 'fix/api']);
  await api.call('configure', { scope: { kind: 'project', id: at('shop/api') }, dry_run: false, via: 'window' });
  expect(await whereItRuns('cat ~/.aws/credentials')).toEqual([]);
  expect(await whereItRuns('head ~/.ssh/id_rsa')).toEqual(INSIDE);
});
