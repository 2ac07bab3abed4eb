import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startAttended } from '../support/attended.ts';
import { loneIn } from './lone.ts';

const GOOD = 'mode: block\nsensitive_paths: [~/payroll]\n';
const OWN_RULES = 'sensitive_paths: [~/tax]\n';
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

test.each([
  ['saved as UTF-16', utf16(GOOD)],
  ['with an empty mode', 'mode:\n'],
  ['cut short', 'sensitive_paths: [~/pay'],
  ['loosened beside a typo', 'mode: observe\nparanoya: 1\n'],
])('with the monitor down, a config.yaml %s leaves the last good settings in force', (_, broken) => {
  const { save, stops, problems } = loneIn({ 'config.yaml': GOOD, 'rules/own.yaml': OWN_RULES });
  expect(stops('cat ~/payroll/a.csv')).toBe(true);
  save('config.yaml', broken);
  expect(['cat ~/payroll/a.csv', 'cat ~/tax/a.csv', 'cat ~/notes.txt'].map(stops)).toEqual([true, true, false]);
  expect(problems[0]).toMatch(/config\.yaml.*last good settings/);
});

test('a config.yaml that never loaded keeps its mode, and the rules folder holds', () => {
  const { stops, problems } = loneIn({ 'config.yaml': utf16(GOOD), 'rules/own.yaml': OWN_RULES });
  expect(stops('cat ~/tax/a.csv')).toBe(true);
  expect(problems[0]).toContain('save it as UTF-8');
});

test('a broken rule file keeps its last good rules and costs no other file its say, until it is deleted', () => {
  const { save, stops, dataDir } = loneIn({ 'config.yaml': GOOD, 'rules/a.yaml': OWN_RULES });
  stops('ls');
  save('rules/a.yaml', 'sensitive_paths: [');
  save('rules/b.yaml', 'sensitive_paths: [~/letters]');
  save('rules/c.yaml', 'never: loaded');
  expect(['cat ~/tax/a', 'cat ~/letters/a', 'cat ~/payroll/a'].map(stops)).toEqual([true, true, true]);
  rmSync(path.join(dataDir, 'rules/a.yaml'));
  expect(stops('cat ~/tax/a')).toBe(false);
});

test('a file may use a condition that a later file names, also while a third file names an unknown one', () => {
  const signals = { read: { severity: 10, says: 's', when: { is: 'ledger' } } };
  const { stops, problems } = loneIn({
    'config.yaml': 'mode: block',
    'rules/a.yaml': JSON.stringify({ rules: [{ id: 'own', title: 't', description: 'd', risk: 'r', signals }] }),
    'rules/b.yaml': 'conditions: { broken: { is: missing } }',
    'rules/c.yaml': 'conditions: { ledger: { operand: ledger$ } }',
  });
  expect(['cat a.ledger', 'cat a.txt'].map(stops)).toEqual([true, false]);
  expect(problems.join()).toMatch(/b\.yaml: conditions\.broken: no condition has the name missing/);
});

test('a damaged copy of the settings is no copy', () => {
  const { stops } = loneIn({ 'config.yaml': GOOD, 'last-good-settings.json': '{"config.yaml": 3' });
  expect(stops('cat ~/payroll/a.csv')).toBe(true);
});

test('a monitor starts on the last good settings, names the fault, and deletes nothing by an old limit', async () => {
  const first = await startAttended({ config: `${GOOD}retention_days: 7\n`, mode: undefined });
  await first.close();
  const { api, session } = await startAttended({
    home: first.home,
    config: 'retention_days: 700 days',
    mode: undefined,
  });
  expect(await api.call('status', {})).toMatchObject({
    mode: 'block',
    problems: [expect.stringMatching(/config\.yaml:1: retention_days/)],
  });
  expect(await session().runs('cat ~/payroll/a.csv')).toBe(false);
  await expect(api.call('prune', {})).rejects.toThrow(/no limit is set/);
});

test('a monitor that ran on the defaults does not start on them in place of a broken first config.yaml', async () => {
  const first = await startAttended();
  await first.close();
  const config = 'upstreams:\n  openai: https://gateway.example\nmoed: warn\n';
  await expect(startAttended({ home: first.home, config })).rejects.toThrow(/config\.yaml:3/);
});
