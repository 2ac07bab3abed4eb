import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLIENTS, LEAK } from '../../observers/hooks/inputs.ts';
import { cliIn } from '../../support/cli.ts';
import { startDesktop } from '../../support/desktop.ts';
import { eventually } from '../../support/desktop-process.ts';
import { needsDesktop } from '../../support/desktop-tools.ts';
import { NO_UPSTREAM } from '../../support/monitor.ts';

const leak = (cli) => cli.feed(JSON.stringify(CLIENTS['claude-code'].call(LEAK, 'leak')), 'hook', 'claude-code');

test('with the monitor frozen, commands say so, read its log, and change nothing', async () => {
  const cli = cliIn();
  const { pid } = await cli.daemon(NO_UPSTREAM, '--mode', 'warn');
  await leak(cli);
  process.kill(pid, 'SIGSTOP');
  const [[status], doctor, findings, mode] = await Promise.all([
    cli.rows('status'),
    cli.rows('doctor'),
    cli.run('findings', '--json'),
    cli.run('mode', 'block'),
  ]);
  const frozen = expect.stringContaining('does not answer');
  expect(status).toMatchObject({ running: false, problems: [frozen] });
  expect(doctor.filter(({ result }) => result === 'fault')).toMatchObject([{ subject: 'Monitor', detail: frozen }]);
  expect(findings).toEqual({ code: 0, stdout: expect.stringContaining('"action":"deny"'), stderr: frozen });
  expect(mode).toMatchObject({ code: 2, stderr: frozen });

  process.kill(pid, 'SIGCONT');
  expect(await cli.rows('status')).toMatchObject([{ running: true, mode: 'warn', problems: [] }]);
});

describe('the desktop app', () => {
  needsDesktop();

  test('shows a frozen monitor in the window and the tray, until it wakes', async () => {
    const desktop = await startDesktop();
    const { pid } = await cliIn(desktop.home).daemon(NO_UPSTREAM);
    const { page, tray } = await desktop.launchApp();
    const banner = page.getByRole('alert').filter({ hasText: 'may be unwatched' });
    await page.getByRole('button', { name: 'Run the demo' }).waitFor();
    process.kill(pid, 'SIGSTOP');
    await banner.waitFor();
    await eventually(async () => expect((await tray()).icon).toBe('stopped'));
    process.kill(pid, 'SIGCONT');
    await banner.waitFor({ state: 'detached' });
    await eventually(async () => expect((await tray()).icon).toBe('watching'));
  });

  test('notifies when the log cannot be written', async () => {
    const desktop = await startDesktop();
    const cli = cliIn(desktop.home);
    await desktop.launchApp();
    const other = new Sqlite(path.join(cli.dataDir, 'monitor.db')).exec('BEGIN IMMEDIATE');
    onTestFinished(() => void other.close());
    expect((await leak(cli)).stdout).toContain('deny');
    await eventually(() => expect(desktop.notifications().join()).toContain('database is locked'));
  });
});
