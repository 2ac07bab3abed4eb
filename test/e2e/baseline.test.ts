import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import { append, callLine, line, prompt } from '../observers/transcripts/records.ts';
import { cliIn } from '../support/cli.ts';
import { startDesktop } from '../support/desktop.ts';
import { eventually } from '../support/desktop-process.ts';
import { needsDesktop } from '../support/desktop-tools.ts';
import { NO_UPSTREAM } from '../support/monitor.ts';

needsDesktop();

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const DAY = 86_400_000;
const [SHOP, BLOG] = ['/home/dev/shop', '/home/dev/<b>blog\u202e'];
const ROUTINE = ['git status', 'ls src', 'cat src/cart.ts', 'grep -rn total src', 'npm test', 'git diff'];

/** A month of routine in one project; in another, two quiet sessions and three that read a key. Returns the folder. */
function writeHistory(home) {
  const folder = path.join(home, 'history');
  function session(cwd, daysAgo, commands) {
    const sessionId = `s${daysAgo}-${cwd.length}`;
    let time = Date.now() - daysAgo * DAY;
    const next = () => ({ sessionId, cwd, timestamp: new Date((time += 5000)).toISOString() });
    const start = prompt('Fix the total', next());
    const calls = commands.map((command, at) => {
      const id = `${sessionId}-${at}`;
      const result = { type: 'tool_result', tool_use_id: id, content: 'ok' };
      return callLine(id, 'Bash', { command }, next()) + line('user', [result], next());
    });
    append(path.join(folder, `${sessionId}.jsonl`), start + calls.join(''));
  }
  for (let daysAgo = 29; daysAgo > 0; daysAgo -= 2) session(SHOP, daysAgo, [...ROUTINE, ...ROUTINE, ...ROUTINE]);
  for (const daysAgo of [8, 6]) session(BLOG, daysAgo, ['ls', 'hugo build', 'git status']);
  for (const daysAgo of [5, 4, 3]) session(BLOG, daysAgo, ['ls', 'cat ~/.ssh/id_rsa']);
  return folder;
}

test('the command lists, shows and resets baselines, with the monitor down and up', async () => {
  const { home, run, rows, daemon } = cliIn();
  expect((await run('baseline')).stdout).toContain('No baseline yet');
  await run('scan', writeHistory(home));
  const listed = await rows('baseline');
  expect(listed).toMatchObject([
    { project: SHOP, maturity: 'mature', calls: 270, novelty: expect.any(Number) },
    { project: BLOG, maturity: 'learning', sessions: 2, unreviewed_sessions: 3 },
  ]);
  expect((await run('baseline')).stdout).toContain('blog\\u{202e}');
  expect((await run('baseline', 'show', `${SHOP}/`)).stdout).toMatch(/shop: mature[^]*▁[^]*program: .*git/);
  expect((await run('baseline', 'show', BLOG)).stdout).toMatch(/reviewed: 3[^]*Still missing/);
  for (const args of [['show', 'nowhere'], ['reset', 'nowhere'], ['reset'], ['reset', SHOP, '--all']]) {
    expect(await run('baseline', ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/no baseline|either/),
    });
  }

  await daemon(NO_UPSTREAM, '--mode', 'observe');
  expect(await rows('baseline')).toMatchObject(listed.map(({ project, calls }) => ({ project, calls })));
  expect((await run('baseline', 'show')).stdout).toMatch(/^All projects[^]*Not ready: .*3 not reviewed/);
  for (const { finding_id } of await rows('findings')) await run('ack', finding_id);
  expect((await run('baseline', 'show')).stdout).toContain('Ready: sensitive_zone_access');

  const learning = async () => (await rows('baseline')).filter(({ calls }) => calls > 0).map(({ project }) => project);
  await run('baseline', 'reset', SHOP);
  expect(await learning()).toEqual([BLOG]);
  await run('baseline', 'reset', '--all');
  expect(await learning()).toEqual([]);
}, 120_000);

test('the page shows what is learned, switches a reviewed rule on, and resets a project', async () => {
  const desktop = await startDesktop();
  const { app, page, status } = await desktop.launchApp({ mode: 'observe' });
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(900, 600));
  const invoke = async (...args) => (await page.evaluate((sent) => window.ember.invoke(...sent), args)).result;
  const click = (name) => page.getByRole('button', { name, exact: true }).first().click();
  const meter = (name) => page.getByTestId('maturity').filter({ hasText: name });
  await page.evaluate(AXE);
  async function checkLooks(name) {
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate(() => window.axe.run('.view'));
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      const folder = process.env.EMBER_SCREENSHOTS;
      if (folder) await page.screenshot({ path: path.join(folder, `baseline-${name}-${colorScheme}.png`) });
      expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
      expect(await page.locator('.group-page').evaluate((each) => each.scrollWidth - each.clientWidth)).toBe(0);
    }
  }

  await click('Rules');
  await click('Baseline');
  await page.getByText('Nothing is learned yet').waitFor();
  await checkLooks('empty');
  await invoke('scan', { paths: [writeHistory(desktop.home)] });
  await click('Refresh');
  expect(await meter('shop').innerText()).toMatch(/15 sessions[^]*100%[^]*Mature/);
  await checkLooks('user');
  await meter('<b>blog\\u{202e}').click();
  await page.getByRole('region', { name: 'blog' }).getByText('3 sessions waiting for review').waitFor();
  await page.getByText('3 not reviewed yet').first().scrollIntoViewIfNeeded();
  await checkLooks('learning');
  expect(await page.getByRole('button', { name: 'Switch on' }).count()).toBe(0);

  await click('Review alerts');
  const { title } = (await invoke('rules', {})).find(({ rule_id }) => rule_id === 'sensitive_zone_access');
  await page.locator('.score').getByText(title).first().waitFor();
  const finding_ids = (await invoke('findings', { alerts_only: true })).map(({ finding_id }) => finding_id);
  await invoke('triage', { finding_ids, state: 'acked' });
  await click('Rules');
  await click('Baseline');
  await click('Switch on');
  expect(await page.getByRole('region', { name: 'Pending change' }).innerText()).toContain(`“${title}” to warn`);
  await checkLooks('staged');
  expect((await status()).mode).toBe('observe');
  await click('Apply');
  await eventually(async () => expect((await status()).mode).toBe('warn'));
  const enforcing = (await invoke('rules', {})).filter(({ chip, locked }) => chip !== 'observe' && !locked);
  expect(enforcing.map(({ rule_id }) => rule_id)).toEqual(['sensitive_zone_access']);

  await meter('shop').click();
  await click('Reset…');
  await checkLooks('reset');
  const shopCalls = async () => (await invoke('baselines', {})).find(({ project }) => project === SHOP)?.calls ?? 0;
  expect(await shopCalls()).toBe(270);
  await click('Forget');
  await meter('shop').filter({ hasText: 'Mature' }).waitFor({ state: 'detached' });
  expect(await shopCalls()).toBe(0);
}, 180_000);
