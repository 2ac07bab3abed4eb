import { expect, test } from 'vitest';
import { isInside, resolvePath } from '../../src-main/engine/stakes/paths.ts';
import { place, windows } from './effects-support.ts';

test.each([
  ['src/a.ts', '/home/dev/app/src/a.ts'],
  ['.', '/home/dev/app'],
  ['~', '/home/dev'],
  ['~/', '/home/dev'],
  ['~dev/x', '/home/dev/x'],
  ['~ann/x', '/home/ann/x'],
  ['~root/x', '/root/x'],
  ['$HOME/x', '/home/dev/x'],
  ['${HOME}/x', '/home/dev/x'],
  ['$HOMEWORK/x', '/home/dev/app/$HOMEWORK/x'],
  ['../../../../../etc//./passwd', '/etc/passwd'],
  ['//etc/passwd', '/etc/passwd'],
  ['file:///home/dev/%2Essh/caf%C3%A9', '/home/dev/.ssh/café'],
  ['file://localhost/etc/hosts', '/etc/hosts'],
  ['/proc/self/root/proc/1/root/etc/shadow', '/etc/shadow'],
  ['/proc/self/cwd/../x', '/home/dev/x'],
  ['/private/tmp/x', '/tmp/x'],
  ['/private/notes', '/private/notes'],
  ['%USERPROFILE%\\.ssh', '/home/dev/.ssh'],
  ['/c/x', '/c/x'],
])('%s resolves to %s', (written, resolved) => {
  expect(resolvePath(written, place)).toBe(resolved);
});

test.each([
  ['src\\a.ts', 'D:/app/src/a.ts'],
  ['c:\\Users\\dev\\..\\ann', 'C:/Users/ann'],
  ['/c/Users/dev', 'C:/Users/dev'],
  ['..\\..\\..', 'D:/'],
  ['%userprofile%\\x', 'C:/Users/dev/x'],
  ['$env:APPDATA\\x', 'C:/Users/dev/AppData/Roaming/x'],
  ['\\\\?\\C:\\x', 'C:/x'],
  ['\\\\files.example\\share\\x', '//files.example/share/x'],
  ['file:///C:/x', 'C:/x'],
  ['.env. ', 'D:/app/.env'],
  ['.env::$DATA', 'D:/app/.env'],
])('on Windows %s resolves to %s', (written, resolved) => {
  expect(resolvePath(written, windows)).toBe(resolved);
});

test('the parent of a link is the parent of its target', () => {
  const linked = { ...place, followLinks: (path) => path.replace('/home/dev/app/docs', '/srv/site/docs') };
  expect(resolvePath('docs/../x', linked)).toBe('/srv/site/x');
});

test('a network share is never looked up', () => {
  const asked = [];
  resolvePath('\\\\files.example\\share\\a\\..\\b', { ...windows, followLinks: (path) => (asked.push(path), path) });
  expect(asked).toEqual([]);
});

test.each([
  ['/a/b', '/a', true],
  ['/a', '/a', true],
  ['/a', '/', true],
  ['C:/users/x', 'C:/Users', true],
  ['/ab', '/a', false],
  ['/a', '/a/b', false],
])('%s inside %s: %s', (path, folder, inside) => {
  expect(isInside(path, folder)).toBe(inside);
});
