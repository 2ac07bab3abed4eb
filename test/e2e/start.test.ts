import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { cliIn } from '../support/cli.ts';
import { ROOT, startDesktop } from '../support/desktop.ts';
import { background, callPage, eventually, PAGE_ADDRESS } from '../support/desktop-process.ts';
import { ELECTRON, needsDesktop } from '../support/desktop-tools.ts';
import { NO_UPSTREAM } from '../support/monitor.ts';
import { tempDir } from '../support/temp.ts';

const ARGS = [path.join(ROOT, 'scripts/start.ts'), '--disable-gpu', '--port', '0', '--mode', 'warn'];
const start = (env) => background(process.execPath, [...ARGS, '--upstream', NO_UPSTREAM], env);

async function expectHeadless(env, reason) {
  const started = start(env);
  const address = await started.printed(PAGE_ADDRESS);
  expect(started.output.stderr).toContain(reason);
  expect(await callPage(address, 'status')).toMatchObject({ result: { running: true, mode: 'warn' } });
  expect(await started.stop()).toBe(0);
  expect(await cliIn(env.HOME).rows('status')).toMatchObject([{ running: false }]);
}

test.runIf(process.platform === 'linux')('with no display, start says so and serves the page', () =>
  expectHeadless({ HOME: tempDir() }, 'there is no display'),
);

test('with no Electron binary, start says so and serves the page', () =>
  expectHeadless({ HOME: tempDir(), DISPLAY: ':none', ELECTRON_OVERRIDE_DIST_PATH: tempDir() }, "Electron's binary"));

describe('with Electron', () => {
  needsDesktop();

  test('start runs the app with its arguments, and a signal quits it', async () => {
    const desktop = await startDesktop();
    const started = start({ ...desktop.env, ELECTRON_OVERRIDE_DIST_PATH: path.dirname(ELECTRON) });
    await eventually(() => desktop.xdotool('search --onlyvisible --name Ember'));
    const cli = cliIn(desktop.home);
    expect(await cli.rows('status')).toMatchObject([{ running: true, mode: 'warn' }]);
    expect(started.output.stderr.includes('using --no-sandbox')).toBe(process.getuid() === 0);

    expect(await started.stop()).toBe(0);
    expect(await cli.rows('status')).toMatchObject([{ running: false }]);
  });

  test('with a display that does not answer, start serves the page', () => {
    const env = { HOME: tempDir(), DISPLAY: ':none', ELECTRON_OVERRIDE_DIST_PATH: path.dirname(ELECTRON) };
    return expectHeadless({ ...env, TMPDIR: env.HOME }, 'Electron cannot run here');
  });
});
