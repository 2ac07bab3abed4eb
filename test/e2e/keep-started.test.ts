import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CLIENTS, LEAK } from '../observers/hooks/inputs.ts';
import { CLAUDE, CONFIG, userWith } from '../setup/user.ts';
import { BIN } from '../support/cli.ts';
import { connectedUser } from '../support/launched.ts';
import { NO_UPSTREAM } from '../support/monitor.ts';

const claude = CLIENTS['claude-code'];
const soon = (check) => vi.waitFor(check, { timeout: 40_000, interval: 200 });

async function configWithFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return `mode: warn\nport: ${port}\n`;
}

/** Lists the background monitors of this test's own home, and ends them with the test. */
function monitorsOf(home) {
  const listIn = (pid, name) => {
    try {
      return readFileSync(`/proc/${pid}/${name}`, 'utf8').split('\0');
    } catch {
      return [];
    }
  };
  const monitors = () =>
    readdirSync('/proc')
      .filter(
        (pid) => listIn(pid, 'cmdline').includes('--background') && listIn(pid, 'environ').includes(`HOME=${home}`),
      )
      .map((pid) => ({ pid: Number(pid), variables: listIn(pid, 'environ').join('\n') }));
  onTestFinished(() => monitors().forEach(({ pid }) => process.kill(pid, 'SIGKILL')));
  return monitors;
}

async function setUp() {
  const user = connectedUser({ config: await configWithFreePort() });
  const monitors = monitorsOf(user.home);
  const expectRunning = () =>
    soon(async () => {
      expect(await user.cli.rows('status')).toMatchObject([{ running: true }]);
      expect(monitors()).toHaveLength(1);
    });
  const expectNone = () => soon(() => expect(monitors()).toEqual([]));
  async function expectHookStartsNone() {
    await user.hook(claude.call('ls', 'quiet'));
    expect(monitors()).toEqual([]);
  }
  return { ...user, monitors, expectRunning, expectNone, expectHookStartsNone };
}

describe.runIf(process.platform === 'linux')('keeping the monitor started', { timeout: 180_000 }, () => {
  test('is never done for a script that did not ask', async () => {
    const user = await setUp();
    await user.cli.run('init', '--yes');
    await user.cli.run('init', '--start', '--dry-run');
    expect((await user.cli.run('init', '--start')).code).toBe(2);
    await user.expectHookStartsNone();
  });

  test('after a crash, hooks start one monitor with none of their variables, until uninstall', async () => {
    const user = await setUp();
    expect(await user.cli.run('init', '--start', '--yes')).toMatchObject({ code: 0, stderr: '' });
    process.kill(user.monitors()[0].pid, 'SIGKILL');
    await user.expectNone();

    const env = { CODEX_HOME: '/from-the-project', HTTPS_PROXY: 'http://from-the-project.example' };
    const [stopped] = await Promise.all([LEAK, 'ls', 'pwd'].map((line) => user.hook(claude.call(line, line), env)));
    expect(JSON.parse(stopped.stdout)).toEqual(claude.denial());
    await user.expectRunning();
    expect(user.monitors()[0].variables).not.toContain('from-the-project');

    expect((await user.cli.run('uninstall')).stdout).toContain('no longer kept started');
    await user.expectNone();
    await user.expectHookStartsNone();
  });

  test('a monitor that the person quit stays down until they start it, or the machine restarts', async () => {
    const user = await setUp();
    await user.cli.run('init', '--start', '--yes');
    expect((await user.cli.run('daemon', '--stop')).code).toBe(0);
    await user.expectNone();
    await user.expectHookStartsNone();

    const quitFile = `${user.host.dataDir}/monitor.quit`;
    const atTerminal = await user.cli.daemon(NO_UPSTREAM);
    expect(existsSync(quitFile)).toBe(false);
    await atTerminal.stop('SIGINT');
    await user.expectHookStartsNone();

    utimesSync(quitFile, 0, 0);
    await user.hook(claude.call('ls', 'after a restart'));
    await user.expectRunning();
  });

  test('at a terminal, init shows the diff on request and then offers it', async () => {
    const { host, read } = userWith({ [CLAUDE]: '{}', [CONFIG]: await configWithFreePort() });
    const monitors = monitorsOf(host.home);
    const env = { HOME: host.home, PATH: '/usr/bin:/bin' };
    const child = spawn('script', ['-qec', `'${process.execPath}' '${BIN}' init claude`, '/dev/null'], { env });
    const exited = once(child, 'exit');
    onTestFinished(() => void child.kill());
    let screen = '';
    child.stdout.on('data', (chunk) => (screen += chunk));
    async function answer(question, reply) {
      await soon(() => expect(screen).toContain(question));
      const shown = screen;
      screen = '';
      child.stdin.write(`${reply}\n`);
      return shown;
    }
    expect(await answer('d for the diff', 'd')).not.toContain('PreToolUse');
    expect(await answer('changes? [y/N]', 'y')).toContain('PreToolUse');
    await answer('Start Ember', 'y');
    expect((await exited)[0]).toBe(0);
    expect(read(CLAUDE)).toContain('hook claude-code');
    expect(monitors()).toHaveLength(1);
  });
});
