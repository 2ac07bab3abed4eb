import { existsSync, readdirSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { examine } from '../../src-main/setup/connections.ts';
import { wiringsNamed } from '../../src-main/setup/host.ts';
import { userWith } from './user.ts';

const PI = '.pi/agent/extensions/ember-agent-monitor.ts';
const OPENCODE = '.config/opencode/plugins/ember-agent-monitor.ts';

const examined = ({ host, at }, id) => examine(host, wiringsNamed([id])[0], { foldersOf: () => [at('project')] });

describe.each([
  ['pi', PI],
  ['opencode', OPENCODE],
])('%s', (id, file) => {
  const agents = [id];

  test('gets one file, once, and uninstall leaves no folder behind', () => {
    const user = userWith();
    expect(user.init({ agents })[0].changes.map((change) => change.file)).toEqual([user.at(file)]);
    expect(user.init({ agents })[0].changes).toEqual([]);
    expect(examined(user, id)).toMatchObject({ connection: { routes: ['hooks'], faults: [] } });
    user.uninstall();
    expect(readdirSync(user.host.home)).toEqual(['.ember']);
  });

  test("leaves a file of that name alone if it is not Ember's", () => {
    const user = userWith({ [file]: '// mine\n' });
    expect(() => user.init({ agents })).toThrow("is not Ember's");
    expect(user.uninstall(id)).toEqual([]);
    expect(user.read(file)).toBe('// mine\n');
  });

  test('keeps a file that the user has put in the place of the plugin', () => {
    const user = userWith();
    user.init({ agents });
    user.write(file, '// mine\n');
    user.uninstall();
    expect(user.read(file)).toBe('// mine\n');
    expect(user.uninstall()).toEqual([]);
  });

  test('knows an old plugin, and renews it', () => {
    const user = userWith();
    user.init({ agents });
    const current = user.read(file);
    user.edit(file, '30_000', '10_000');
    expect(examined(user, id).plugin.isCurrent).toBe(false);
    user.init({ agents });
    expect(user.read(file)).toBe(current);
  });

  test('knows its file with CRLF and a byte-order mark, and without the ledger', () => {
    const user = userWith();
    user.init({ agents });
    user.write(file, `\ufeff${user.read(file).replaceAll('\n', '\r\n')}`);
    rmSync(user.at('.ember/agent-monitor/setup.json'));
    expect(examined(user, id).plugin.isCurrent).toBe(true);
    user.uninstall();
    expect(user.read(file)).toBeUndefined();
  });

  test('has a fault when the launcher is gone', () => {
    const user = userWith();
    user.init({ agents });
    rmSync(user.at('.ember/agent-monitor/bin'), { recursive: true });
    expect(examined(user, id).connection.faults).toMatchObject([{ problem: expect.stringContaining('unjudged') }]);
  });
});

test("the user's other extensions keep their folder", () => {
  const user = userWith();
  user.init({ agents: ['pi'] });
  user.write('.pi/agent/extensions/mine.ts', '');
  user.uninstall();
  expect(readdirSync(user.at('.pi/agent/extensions'))).toEqual(['mine.ts']);
});

test('opencode takes the proxy and the plugin together, and gives up both', () => {
  const user = userWith();
  user.init({ agents: ['opencode'], proxy: true });
  expect(examined(user, 'opencode').connection.routes).toEqual(['hooks', 'proxy']);
  user.uninstall();
  expect(existsSync(user.at('.config'))).toBe(false);
});

test("a project's own base URL is no fault under the plugin, and OPENCODE_PURE is", () => {
  const project = JSON.stringify({ provider: { openai: { options: { baseURL: 'https://llm.example.com' } } } });
  const user = userWith({ 'project/opencode.json': project }, { OPENCODE_PURE: '1' });
  user.init({ agents: ['opencode'] });
  expect(examined(user, 'opencode').connection.faults).toMatchObject([{ fix: 'Unset it.' }]);
});

test.each([
  [['-extensions/ember-agent-monitor.ts'], 1],
  [['!extensions/*'], 1],
  [['!extensions/*', '+extensions/ember-agent-monitor.ts'], 0],
  [['-extensions/other.ts'], 0],
])("pi's list of extensions %j gives %i faults", (extensions, count) => {
  const user = userWith({ '.pi/agent/settings.json': JSON.stringify({ extensions }) });
  user.init({ agents: ['pi'] });
  expect(examined(user, 'pi').connection.faults).toHaveLength(count);
});
