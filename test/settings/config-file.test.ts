import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { configFileOf, loadConfig } from '../../src-main/settings/config-file.ts';
import { tempDir } from '../support/temp.ts';

function load(content) {
  const dir = tempDir();
  writeFileSync(configFileOf(dir), content);
  return loadConfig(dir);
}

test('with no file, or an empty one, Ember only observes', () => {
  expect(loadConfig(tempDir())).toMatchObject({ mode: 'observe', paranoia: 2, port: 9452 });
  expect(load('# nothing yet\n')).toEqual(loadConfig(tempDir()));
});

test('a byte-order mark, CRLF, blank lines and capitals change nothing', () => {
  expect(load('\ufeffmode: Warn\r\n\r\nport: 9000\r\n')).toEqual(load('mode: warn\nport: 9000\n'));
  expect(load('# mine\rmode: warn\r').mode).toBe('warn');
});

test.each([
  ['port: 1\nmode: loud\n', /config\.yaml:2: mode: .*observe/],
  ['port: 1\n\nmoed: warn\n', /config\.yaml:3: .*moed/],
  ['upstreams:\n  anthropic: ftp://models.example\n', /config\.yaml:2: upstreams\.anthropic: expected an http/],
  ['mode: warn\nmode: block\n', /config\.yaml:2: .*unique/],
  ['mode: [warn\n', /config\.yaml:\d: /],
  [Buffer.from('\ufeffmode: warn', 'utf16le'), /save it as UTF-8/],
])('%j is refused in one line that names the cause', (content, message) => {
  expect(() => load(content)).toThrow(message);
  expect(() => load(content)).toThrow(/^[^\n]+$/);
});
