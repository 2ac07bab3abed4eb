import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ConfigFileCache } from '../../../src-main/observers/inventory/config-files.ts';
import { tempDir } from '../../support/temp.ts';

test('a file that is saved in the middle of a reading counts as changed afterwards', async () => {
  const file = path.join(tempDir(), 'settings.json');
  const files = new ConfigFileCache(expect.unreachable);
  await files.settings(file);
  writeFileSync(file, '{"disableAllHooks":true}');
  await files.settings(file);
  expect(await files.hasChanged()).toBe(true);
  files.begin();
  expect(await files.settings(file)).toEqual({ disableAllHooks: true });
});
