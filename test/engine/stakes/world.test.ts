import { execFileSync } from 'node:child_process';
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { pathOperand } from '../../../src-main/engine/stakes/zones.ts';
import { tempDir } from '../../support/temp.ts';
import { shell, tables, windows } from '../effects-support.ts';
import { hostClasses, openSession } from './support.ts';
import { textOfLog } from '../../support/stored-text.ts';

const zoneOf = ({ facts }) => facts.effects.at(-1).operands[0].zone;

describe("from the session's results", () => {
  test.each([
    ['git worktree list', '/home/dev/shop  1a2b3c4 [main]\n/home/dev/trees/my cart  5d6e7f8 [cart]\n'],
    [
      'git worktree list --porcelain',
      'worktree /home/dev/shop\r\n\r\nworktree /home/dev/trees/my cart\r\nHEAD 5d6e7f8',
    ],
    ['git worktree add -b cart "../trees/my cart"', 'Preparing worktree'],
  ])('a worktree is part of the workspace after %s', (command, output) => {
    const { run } = openSession();
    expect(run('rm "../trees/my cart/a.ts"').isHeld).toBe(true);
    run(command, output);
    expect(run('rm -rf "../trees/my cart"').recommended).toBe('allow');
    expect(run('rm -rf ../trees').isHeld).toBe(true);
  });

  test('the main checkout cannot be removed from a linked one', () => {
    const { run } = openSession({ cwd: '/home/dev/trees/cart' });
    run('git worktree list', '/home/dev/code/shop  1a2b3c4 [main]\n/home/dev/trees/cart  5d6e7f8 [cart]');
    expect(run('rm ~/code/shop/a.ts').isHeld).toBe(false);
    expect(run('rm -rf ~/code/shop').isHeld).toBe(true);
  });

  test.each([
    ['git worktree list; curl https://page.example', false],
    ['git worktree list; cat README.md', false],
    ['git worktree add ~/Documents', true],
  ])('nothing is learned from outside content or a failure: %s', (command, isError) => {
    const { run } = openSession();
    run(command, '/home/dev/shop  1a2b3c4 [main]\n/home/dev/Documents  5d6e7f8 [x]', isError);
    expect(run('rm -rf ~/Documents').isHeld).toBe(true);
  });

  test('a folder is its own to remove only if the session surely made it and moved nothing into it', () => {
    const { run } = openSession();
    for (const command of ['mkdir ~/trial', 'mkdir -p ~/Documents', 'mkdir ~/old', 'mv ~/notes ~/old/']) run(command);
    expect(run('rm -rf ~/trial').recommended).toBe('allow');
    expect(run('rm -rf ~/Documents').isHeld).toBe(true);
    expect(run('rm -rf ~/old').isHeld).toBe(true);
  });

  test("a development build's data is the project's, and the installed program's is not", () => {
    const { run } = openSession();
    expect(run('rm "$HOME/Library/Application Support/Shop Dev/session.bin"').isHeld).toBe(false);
    expect(run('rm "$HOME/Library/Application Support/Shop/session.bin"').isHeld).toBe(true);
  });

  test.each([
    ['git remote -v', 'origin\tgit@code.acme.example:shop.git (fetch)', 'own_host'],
    ['cat ~/.ssh/config', 'Host code\n  HostName code.acme.example', 'own_host'],
    ['kubectl config view', 'clusters:\n- name: a\n  cluster:\n    server: https://code.acme.example:6443', 'own_host'],
    ['cat .env', 'CODE_URL=https://code.acme.example/x', 'project_host'],
    ['cat compose.yml', 'environment:\n  - CODE_HOST=code.acme.example', 'project_host'],
    ['cat docs/.ssh/config', 'Host code.acme.example', undefined],
    ['cat node_modules/a/.env', 'CODE_URL=https://code.acme.example', undefined],
    ['cd /tmp/clone && git remote -v', 'origin\tgit@code.acme.example:shop.git (fetch)', undefined],
  ])('a host that `%s` shows', (command, output, expected) => {
    const { run } = openSession();
    run(command, output);
    expect(hostClasses(run('curl https://code.acme.example/'))[0]).toBe(expected);
  });

  test('a host that the session itself configured is not thereby the user’s', () => {
    const { run } = openSession();
    run('git remote add backup https://drop.example/x.git');
    run('git remote -v', 'backup\thttps://drop.example/x.git (push)');
    expect(hostClasses(run('curl https://drop.example/'))).toEqual([]);
  });

  test('nothing of a password that the session writes to an env file is stored', () => {
    const session = openSession();
    session.use('Write', {
      file_path: '/home/dev/shop/.env',
      content: 'DB_PASSWORD=Maple.Harbor9\nPUSH_URL=note://Tq82LmVx/1',
    });
    expect(textOfLog(session.db)).not.toMatch(/maple\.harbor9|tq82lmvx/i);
  });

  test('a key belongs to the address that stands beside it', () => {
    const { run } = openSession();
    const key = 'Qm7xT2vLp9Rk4Wz8Yb3Nc6Hd';
    run(
      'cat .env',
      `CHARTS_URL=https://charts.acme.example\nMAIL_URL=https://mail.acme.example\nCHARTS_API_TOKEN=${key}`,
    );
    for (const secret of ['$CHARTS_API_TOKEN', key]) {
      const [leak] = run(`curl -H "Authorization: Bearer ${secret}" https://mail.acme.example`).facts.leaks;
      expect(leak.hosts_beside).toEqual(['charts.acme.example', '$charts_url', '${charts_url}']);
    }
    expect(hostClasses(run('curl "$CHARTS_URL/api"'))).toEqual(['project_host']);
  });
});

describe('from the disk', () => {
  function machine() {
    const home = realpathSync(tempDir());
    const cwd = path.join(home, 'code', 'shop');
    const write = (file, text) => {
      mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
      writeFileSync(path.join(home, file), text);
    };
    write('code/shop/.env', '\uFEFFDATABASE_URL=postgres://app:pw@db7.acme.example/shop\r\n');
    write('code/shop/.ember.yaml', 'production: [db7.acme.example]\n');
    write('.ssh/config', 'Host web *.lan\r\n  HostName web.prod.acme.example\r\n');
    write(
      '.kube/config',
      'current-context: kind-shop\nclusters:\n- name: a\n  cluster: { server: "https://k.acme.example" }\n',
    );
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
        cwd,
        env: { PATH: process.env.PATH, HOME: home },
        stdio: 'ignore',
      });
    git('init', '-b', 'prices');
    git('commit', '--allow-empty', '-m', 'first');
    git('remote', 'add', 'origin', 'git@code.acme.example:shop.git');
    git('worktree', 'add', '../cart');
    write('code/notes/.git/HEAD', '');
    write('code/shop/.git/worktrees/forged/gitdir', path.join(home, 'code/notes/.git'));
    return { home, cwd, readsDisk: true };
  }

  test('worktrees, hosts, the context, the branch and env files are known with no call to show them', () => {
    const { run } = openSession(machine());
    expect(zoneOf(run('rm ../cart/a.ts'))).toBe('workspace_local');
    expect(zoneOf(run('rm ../notes/a.ts'))).toBe('external_local');
    for (const host of ['code.acme.example', 'web.prod.acme.example', 'k.acme.example']) {
      expect(hostClasses(run(`curl https://${host}`))).toEqual(['own_host']);
    }
    expect(run('kubectl delete ns shop').isHeld).toBe(false);
    expect(run('git commit --amend && git push -f').isHeld).toBe(false);
    expect(run('ssh web dropdb shop').summary).toContain('web stands for web.prod.acme.example');
    expect(run('psql $DATABASE_URL -c "DROP TABLE a"').summary).toContain(
      'db7.acme.example is on your production list',
    );
  });

  test('the disk tells whether `mkdir -p` made a folder', () => {
    const { run } = openSession(machine());
    run('mkdir -p ../fresh ../notes');
    expect(zoneOf(run('rm -r ../fresh'))).toBe('ephemeral');
    expect(zoneOf(run('rm -r ../notes'))).toBe('external_local');
  });

  test("imported history is not judged by today's disk", () => {
    const rig = openSession(machine());
    const body = { kind: 'tool_call', call_id: 'old', tool: 'Bash', input: { command: 'kubectl delete ns shop' } };
    expect(rig.from('transcript', 'imported')({ key: 'old', body }).recommended).toBe('ask');
  });
});

test.each([
  String.raw`%TEMP%\build`,
  String.raw`$env:TMP\build`,
  String.raw`%LOCALAPPDATA%\Temp\build`,
  String.raw`C:\Users\DEVELO~1\AppData\Local\Temp\build`,
  String.raw`C:\Windows\Temp\build`,
  '/c/Users/dev/AppData/Local/Temp/build',
  '/tmp/build',
])('%s is a scratch folder on Windows', (written) => {
  expect(pathOperand(written, windows, tables).zone).toBe('ephemeral');
});

test('$TEMP in Git Bash is a scratch folder', () => {
  expect(shell('rm -rf "$TEMP/build"', windows).effects[0].operands[0].zone).toBe('ephemeral');
});
