import { globSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';

const bundles = globSync(path.join(import.meta.dirname, '../../dist/*.js'));

test.each([
  ['a character that is not ASCII', /[\u0080-\uffff]/],
  ['an import of node:http', /from\s*"node:http"/],
])('no bundle has %s, which would cost the monitor megabytes', (_, costly) => {
  expect(bundles).not.toEqual([]);
  expect(bundles.filter((file) => costly.test(readFileSync(file, 'utf8')))).toEqual([]);
});
