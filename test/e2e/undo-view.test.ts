import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connectToMonitor } from '../../src-main/control/client.ts';
import { scratchProject } from '../snapshots/scratch.ts';
import { BIN, cliIn } from '../support/cli.ts';
import { startDesktop } from '../support/desktop.ts';
import { background, eventually } from '../support/desktop-process.ts';
import { CHROMIUM, needsBrowser, needsDesktop } from '../support/desktop-tools.ts';
import { NO_UPSTREAM } from '../support/monitor.ts';
import { tempDir } from '../support/temp.ts';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** A scratch project, and an agent whose calls pass the real hook and then run in that project. */
function agentIn(home) {
  const scratch = scratchProject({ home });
  const cli = cliIn(home);
  const hook = (hook_event_name, fields) =>
    cli.feed(
      JSON.stringify({ session_id: 's1', cwd: scratch.project, hook_event_name, ...fields }),
      'hook',
      'claude-code',
    );
  async function run(command) {
    const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: randomUUID() };
    expect((await hook('PreToolUse', call)).stdout).not.toContain('deny');
    execFileSync('/bin/sh', ['-c', command], { cwd: scratch.project, env: { PATH: '/usr/bin:/bin' } });
    await hook('PostToolUse', { ...call, tool_response: { stdout: '' } });
  }
  return { ...scratch, cli, run };
}

/** In both themes: nothing overflows, and axe finds no serious fault. */
async function checkLooks(page, name) {
  await page.evaluate(AXE);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const folder = process.env.EMBER_SCREENSHOTS;
    if (folder) await page.screenshot({ path: path.join(folder, `${name}-${colorScheme}.png`) });
    const { violations } = await page.evaluate(() => window.axe.run('.view'));
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth)).toBe(0);
  }
}

describe('in a browser', () => {
  needsBrowser();

  test('Undo on a call shows the diff and then restores, that is undone in turn, and Settings has the switch', async () => {
    const home = tempDir();
    const { run, write, read, at, cli } = agentIn(home);
    const ui = background(process.execPath, [BIN, 'ui', '--json', '--port', '0', '--upstream', NO_UPSTREAM], {
      HOME: home,
    });
    const { url } = JSON.parse(await ui.printed(/.*\n/));
    const browser = await chromium.launch({ executablePath: CHROMIUM, env: { HOME: home } });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 900, height: 600 } });
    const click = (name) => page.getByRole('button', { name, exact: true }).click();
    await page.goto(url);
    await click('Undo');
    await page.getByText('Nothing to undo').waitFor();

    const plan = 'Launch on Monday <img src=x onerror=alert(1)>\n';
    write('drafts/plan.md', plan);
    write('todo.md', 'Call the printer\n');
    await run('rm -r drafts; echo done > todo.md');
    await page.getByTestId('snapshot').waitFor();
    await click('Show the session');
    await click('Timeline');
    await page.getByRole('option').filter({ hasText: 'Files saved' }).click();
    await page.getByText('Ember saved 2 files before this call.').waitFor();
    await checkLooks(page, 'undo-call');
    await click('Undo…');
    await page.getByText(`+${plan.trim()}`).waitFor();
    await page.getByText('-done').waitFor();
    await checkLooks(page, 'undo-diff');
    expect(existsSync(at('drafts'))).toBe(false);

    await click('Restore only this: drafts/plan.md');
    await page.getByText('Restored 1 file.').waitFor();
    expect([read('drafts/plan.md'), read('todo.md')]).toEqual([plan, 'done\n']);
    await click('Restore 1 file');
    await page.getByRole('button', { name: 'Show what was overwritten' }).waitFor();
    expect(read('todo.md')).toBe('Call the printer\n');
    await eventually(async () => expect(await page.getByText('Intact').count()).toBe(2));
    await checkLooks(page, 'undo-done');
    await click('Show what was overwritten');
    await page.getByText('+done').waitFor();
    await click('Restore 1 file');
    await eventually(() => expect(read('todo.md')).toBe('done\n'));

    await click('Settings');
    await page.getByRole('switch', { name: 'Save files before an agent destroys them' }).click();
    await eventually(() =>
      expect(readFileSync(path.join(cli.dataDir, 'config.yaml'), 'utf8')).toContain('enabled: false'),
    );
    await cli.run('forget', '--snapshots');
    await click('Undo');
    await page.getByText('Snapshots are off').waitFor();
  });
});

describe('on the desktop', () => {
  needsDesktop();

  test("a call that discards the user's changes notifies unless muted, and the click leads to its undo", async () => {
    const desktop = await startDesktop({ tray: false });
    const ember = await desktop.launchApp();
    await ember.closeWindow();
    const { run, write, read, dataDir } = agentIn(desktop.home);
    const api = await connectToMonitor(dataDir);
    const changes = [];
    onTestFinished(api.subscribe(({ type }) => changes.push(type)));

    await api.call('savePreferences', { notifications: { muted_until: '2999-01-01T00:00:00Z' } });
    write('muted.md', 'mine\n');
    await run('rm muted.md');
    await eventually(() => expect(changes).toContain('discarded'));
    // The app's main process has heard of it too once it answers a later call.
    await ember.isVisible();
    await api.call('savePreferences', { notifications: {} });

    write('plan.md', 'mine\n');
    await run('rm plan.md');
    await desktop.clickNotification();
    expect(desktop.notifications()).toEqual([
      expect.stringMatching(/discarded changes that it did not make[^]*saved plan\.md first/),
    ]);
    const page = await ember.reopenedPage();
    await page.getByTestId('snapshot-detail').filter({ hasText: 'rm plan.md' }).waitFor();
    expect(await ember.isVisible()).toBe(true);
    await page.getByRole('button', { name: 'Restore 1 file' }).click();
    await eventually(() => expect(read('plan.md')).toBe('mine\n'));
  });
});
