import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../src-main/settings/package-root.ts';
import { prepareShippedRules, readShippedRules } from '../../src-main/settings/shipped-rules.ts';
import { tempDir } from '../support/temp.ts';

function emptyPackage() {
  const root = tempDir();
  for (const folder of ['dist', 'rules']) mkdirSync(path.join(root, folder));
  return { root, write: (text) => writeFileSync(path.join(root, 'rules/mine.yaml'), text) };
}

test('the prepared rules are what the files say', () => {
  const { root } = emptyPackage();
  cpSync(path.join(PACKAGE_ROOT, 'rules'), path.join(root, 'rules'), { recursive: true });
  const fromFiles = readShippedRules(root);
  prepareShippedRules(root);
  expect(fromFiles.length).toBeGreaterThan(40);
  expect(readShippedRules(root)).toEqual(fromFiles);
});

test('a file that has changed since the build is read and checked again', () => {
  const { root, write } = emptyPackage();
  write('may_print_nothing: [before]\n');
  prepareShippedRules(root);
  write('may_print_nothing: [after]\n');
  expect(readShippedRules(root)).toEqual([{ may_print_nothing: ['after'] }]);
  write('instruction_patterns:\n  - "(unclosed"\n');
  expect(() => readShippedRules(root)).toThrow(/mine\.yaml:2.*not an RE2 regular expression/);
  expect(() => prepareShippedRules(root)).toThrow(/mine\.yaml:2/);
});
