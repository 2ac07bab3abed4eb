import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findNode } from '../../src-main/setup/find-node.ts';
import { tempDir } from '../support/temp.ts';

test.skipIf(process.platform === 'win32')('an old Node is passed over, and having none is said plainly', async () => {
  const [old, current] = [tempDir(), path.dirname(process.execPath)];
  writeFileSync(path.join(old, 'node'), '#!/bin/sh\necho v9.11.2\n', { mode: 0o755 });
  expect(await findNode({ PATH: old }, [current])).toBe(path.join(current, 'node'));
  await expect(findNode({ PATH: old }, [])).rejects.toThrow(/Node [\d.]+ or newer, and Ember found none/);
});
