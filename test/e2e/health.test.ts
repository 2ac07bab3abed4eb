import { expect, test } from 'vitest';
import { CLAUDE, userWith } from '../setup/user.ts';
import { cliIn } from '../support/cli.ts';
import { startDesktop } from '../support/desktop.ts';
import { eventually } from '../support/desktop-process.ts';
import { needsDesktop } from '../support/desktop-tools.ts';

needsDesktop();

const FIX = 'Remove disableAllHooks from it.';

test('hooks that are switched off show with their fix in doctor, status, the tray and the window', async () => {
  const desktop = await startDesktop();
  const [user, cli] = [userWith({ [CLAUDE]: '{}' }, {}, desktop.home), cliIn(desktop.home)];
  await cli.run('init', '--yes');
  const ember = await desktop.launchApp({ mode: 'warn' });
  const { page } = ember;
  await page.getByText('Connected by hooks').waitFor();

  const sound = user.read(CLAUDE);
  user.edit(CLAUDE, '{', '{ "disableAllHooks": true,');
  await page.getByRole('alert').filter({ hasText: FIX }).waitFor();
  await page.getByRole('listitem').filter({ hasText: FIX }).first().waitFor();
  expect(await page.getByText('Connected by hooks').count()).toBe(0);
  const menu = expect.arrayContaining(['Claude Code: the connection needs a fix']);
  await eventually(async () => expect(await ember.tray()).toEqual({ icon: 'degraded', menu }));
  expect((await cli.run('status')).stdout).toContain(FIX);
  expect(await cli.rows('status')).toMatchObject([{ problems: [], connection_faults: [{ fix: FIX }] }]);
  expect((await cli.rows('doctor')).filter(({ subject }) => subject === 'Claude Code')).toMatchObject([
    { result: 'fault', fix: FIX },
  ]);

  user.write(CLAUDE, sound);
  await page.getByText('Connected by hooks').waitFor();
  await eventually(async () => expect((await ember.tray()).icon).toBe('watching'));
});
