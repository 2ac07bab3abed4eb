import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { loneIn } from './lone.ts';

test('both production lists and the env file hold with the monitor down', () => {
  const { cwd, stops, problems } = loneIn({ 'config.yaml': 'mode: block\nproduction: Blue-*\n' });
  writeFileSync(path.join(cwd, '.env'), 'DATABASE_URL=postgres://db7.acme.example/shop_test\n');
  const drop = 'psql "$DATABASE_URL" -c "DROP TABLE orders"';
  expect(stops(drop)).toBe(false);
  writeFileSync(path.join(cwd, '.ember.yaml'), '\uFEFFproduction:\r\n  - db7.acme.example\r\n');
  expect(stops(drop)).toBe(true);
  expect(stops('kubectl --context blue-1 delete namespace test')).toBe(true);
  expect(stops('kubectl --context green-1 delete namespace test')).toBe(false);
  expect(problems).toEqual([]);
});
