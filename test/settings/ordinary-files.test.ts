import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startAttended } from '../support/attended.ts';
import { startTestMonitor } from '../support/monitor.ts';
import { loneIn } from './lone.ts';

const COMMENTED_OUT = `trusted_hosts:
  # - a.example
upstreams:
  # openai: https://gateway.example
chips:
  # package_install: observe
judge:
  # url: http://localhost:11434/v1/chat/completions
notifications:
  quiet_hours:
`;

test('a file as people write it loads as it was meant', async () => {
  const config = `paranoia: "3"\nstart_at_login: no\nhold_seconds: '30'\nsensitive_paths: ~/tax\n${COMMENTED_OUT}    { from: 22:00, to: 7:00 }`;
  const { api, session } = await startAttended({ config });
  expect(await api.call('status', {})).toMatchObject({ paranoia: 3, problems: [] });
  expect(await api.call('settings', {})).toMatchObject({
    start_at_login: false,
    hold_seconds: 30,
    notifications: { quiet_hours: { from: '22:00', to: '07:00' } },
    lists: { sensitive_paths: { entries: ['~/tax'] } },
  });
  expect(await session().runs('cat ~/tax/a.pdf')).toBe(false);
});

test('a section that holds only comments takes a new entry, and keeps them', async () => {
  const { api, savedConfig } = await startAttended({ config: COMMENTED_OUT });
  const upstreams = { gemini: { url: 'https://other.example' } };
  await api.call('savePreferences', { lists: { trusted_hosts: { add: ['b.example'] } }, upstreams });
  await api.call('configure', { chips: { novelty: 'off' } });
  expect((await api.call('settings', {})).lists.trusted_hosts.entries).toEqual(['b.example']);
  expect((await api.call('status', {})).chips).toEqual({ novelty: 'off' });
  expect(savedConfig().match(/#.*/g)).toEqual(COMMENTED_OUT.match(/#.*/g));
});

test.each([
  ['./exports', 'cat exports/a.csv', 'cat src/exports/a.ts'],
  ['../ledger', 'cat ~/ledger/a.csv', 'cat ledger/a.csv'],
  ['$HOME/tax', 'cat ~/tax/a.pdf', 'cat ~/taxi/a.pdf'],
  ['${HOME}/tax/', 'cat ~/tax/a.pdf', 'cat tax/a.pdf'],
  ['%USERPROFILE%\\tax', 'cat ~/tax/a.pdf', 'cat tax/a.pdf'],
  ['~/a/../tax ', 'cat ~/tax/a.pdf', 'cat ~/a/a.pdf'],
  ['~/My\\ Tax', 'cat ~/"My Tax"/a.pdf', 'cat ~/My/a.pdf'],
  ['~/[work] hr', 'cat ~/"[work] hr"/a.csv', 'cat ~/hr/a.csv'],
  ['~/[work] hr', 'cat ~/\\[work\\]\\ hr/a.csv', 'cat ~/hr/a.csv'],
  ['~/Bu\u0308ro', 'cat ~/B\u00fcro/a.txt', 'cat ~/Buro/a.txt'],
  ['~/B\u00fcro', 'cat ~/Bu\u0308ro/a.txt', 'cat ~/Buro/a.txt'],
  ['~/vault', 'cat ~/disk/real/a.txt', 'cat ~/disk/other.txt'],
  ['~/vault/*.csv', 'cat ~/disk/real/a.csv', 'cat ~/disk/real/a.txt'],
  ['*.ovpn', 'cat ~/net/work.ovpn', 'cat ~/net/work.txt'],
])('the sensitive path %j guards `%s` and not `%s`', (entry, guarded, other) => {
  const { home, stops, problems } = loneIn({
    'config.yaml': `mode: block\nsensitive_paths: [${JSON.stringify(entry)}]`,
  });
  mkdirSync(path.join(home, 'disk/real'), { recursive: true });
  symlinkSync(path.join(home, 'disk/real'), path.join(home, 'vault'));
  expect([stops(guarded), stops(other), problems]).toEqual([true, false, []]);
});

test.each([
  ['trusted_hosts: [com]', /anyone can have a name under com/],
  ['trusted_hosts: ["*.co.uk"]', /under co\.uk/],
  ['trusted_hosts: [github.io]', /under github\.io/],
  ['hold_seconds: 0.001', /nobody can answer/],
  ['notifications: { quiet_hours: { from: "22:00", to: "22:00" } }', /no length/],
  ['upstreams: { openai: "http://localhost:9452/v1" }', /Ember's own/],
  ['chips: { pakage_install: off }', /no rule has the id/],
])('%j is refused with its line and cause, and the rest of the file holds', (line, cause) => {
  const { stops, problems } = loneIn({ 'config.yaml': `mode: block\nsensitive_paths: [~/tax]\n${line}\n` });
  expect(stops('cat ~/tax/a.pdf')).toBe(true);
  expect(problems).toEqual([expect.stringMatching(cause)]);
  expect(problems[0]).toContain('config.yaml:3');
});

test.each(['$TAX_DIR/2026', '/home/$USER/tax', '', '.', '~/"my tax"', 's3://bucket/tax'])(
  'the sensitive path %j is refused in a rule file, and its neighbour holds',
  (entry) => {
    const rules = `sensitive_paths:\n  - ${JSON.stringify(entry)}\n  - ~/tax\n`;
    const { stops, problems } = loneIn({ 'config.yaml': 'mode: block', 'rules/own.yaml': rules });
    expect([stops('cat ~/tax/a.pdf'), stops('cat notes.txt')]).toEqual([true, false]);
    expect(problems[0]).toMatch(/own\.yaml:2: sensitive_paths\.0: .*ignored/);
  },
);

test('a senseless value cannot be saved, and one that is there already stops no other change', async () => {
  const config = 'trusted_hosts: [com, nas, company.example]\n';
  const { api, port, savedConfig } = await startAttended({ config });
  const save = (change) => api.call('savePreferences', change);
  await expect(save({ lists: { trusted_hosts: { add: ['org'] } } })).rejects.toThrow(/under org/);
  await expect(save({ hold_seconds: 0.001 })).rejects.toThrow(/nobody can answer/);
  await expect(save({ upstreams: { openai: { url: `http://127.0.0.1:${port}` } } })).rejects.toThrow(/Ember's own/);
  await expect(save({ notifications: { quiet_hours: { from: '07:00', to: '07:00' } } })).rejects.toThrow(/no length/);
  expect(savedConfig()).toBe(config);

  await save({ hold_seconds: 30 });
  expect((await api.call('status', {})).problems).toEqual([expect.stringContaining('under com')]);
  await save({ lists: { trusted_hosts: { remove: ['com'] } } });
  expect((await api.call('status', {})).problems).toEqual([]);
});

test('a monitor does not start with itself as its upstream', async () => {
  await expect(startTestMonitor({ port: 9452, upstream: 'http://localhost:9452' })).rejects.toThrow(/own port/);
});
