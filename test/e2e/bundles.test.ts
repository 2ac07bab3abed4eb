import { globSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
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

test('each parser that a bundle loads on first use lies beside it, and needs no other package', () => {
  const names = bundles.flatMap((file) => readFileSync(file, 'utf8').match(/\.\/parser-[\w-]+\.cjs/g) ?? []);
  expect(names).toHaveLength(5);
  const require = createRequire(bundles[0]);
  for (const name of names) {
    expect(Object.keys(require(name))).not.toEqual([]);
    expect(readFileSync(require.resolve(name), 'utf8')).not.toMatch(/\brequire\("/);
  }
});
