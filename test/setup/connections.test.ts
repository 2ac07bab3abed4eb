import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { WIRINGS } from '../../src-main/agents/registry.ts';
import { connectionsOf, examine } from '../../src-main/setup/connections.ts';
import { CLAUDE, userWith } from './user.ts';

const onLinux = test.runIf(process.platform === 'linux');
const TRUSTED = '.gemini/trustedFolders.json';

/** An agent that `init` has connected. The administrator's files lie under `system/` in the throwaway home. */
function connected(agent, env = {}) {
  const user = userWith({}, env);
  user.host.systemRoot = user.at('system');
  user.init({ agents: [agent] });
  mkdirSync(user.at('work/app'), { recursive: true });
  const wiring = WIRINGS.find(({ id }) => id === agent);
  const examined = (folders = ['work/app']) => examine(user.host, wiring, { foldersOf: () => folders.map(user.at) });
  const faults = (folders?) => examined(folders).connection.faults.map(({ problem, fix }) => `${problem} ${fix}`);
  return { ...user, examined, faults };
}

test.each(WIRINGS.filter(({ hooks }) => hooks).map(({ id }) => id))('%s has no fault after init', (agent) => {
  expect(connected(agent).examined().connection).toMatchObject({ routes: ['hooks'], faults: [] });
});

onLinux.each([
  ['claude-code', 'work/app/.claude/settings.json', '\ufeff{ "disableAllHooks": true }\r\n', 'Remove disableAllHooks'],
  ['claude-code', 'system/etc/claude-code/managed-settings.json', '{ "disableAllHooks": true }', 'all hooks off'],
  ['claude-code', 'system/etc/claude-code/managed-settings.json', '{ "allowManagedHooksOnly": true }', 'administrator'],
  ['claude-code', 'system/etc/claude-code/managed-settings.d/1.json', '{ "allowManagedHooksOnly": true }', '--proxy'],
  ['codex', 'system/etc/codex/requirements.toml', 'allow_managed_hooks_only = true', 'administrator'],
  ['codex', 'system/etc/codex/requirements.toml', '[features]\nhooks = false', 'switches hooks off'],
  ['gemini', 'system/etc/gemini-cli/settings.json', '{ "hooksConfig": { "enabled": false } }', 'hooksConfig'],
  ['copilot', 'work/app/.github/copilot/settings.json', '{ "disableAllHooks": true }', 'all hooks off'],
  ['copilot', 'work/app/.claude/settings.json', '{ "disableAllHooks": true }', 'all hooks off'],
  ['copilot', 'system/etc/github-copilot/managed-settings.json', '{ "allowManagedHooksOnly": true }', 'administrator'],
  ['qwen', 'work/app/.qwen/settings.json', '{ "disableAllHooks": true }', 'all hooks off'],
  ['qwen', 'system/etc/qwen-code/system-defaults.json', '{ "disableAllHooks": true }', 'all hooks off'],
])('the hooks of %s are void with %s holding %s', (agent, file, text, words) => {
  const user = connected(agent);
  user.write(file, text);
  expect(user.faults()).toEqual([expect.stringContaining(words)]);
  expect(user.faults()[0]).toContain(user.at(file));
  expect(user.examined().connection.routes).toEqual(['hooks']);
});

onLinux('a restriction is no fault once a later file lifts it, or the administrator has added the hooks', () => {
  const user = connected('claude-code');
  const managed = 'system/etc/claude-code/managed-settings';
  user.write(`${managed}.json`, JSON.stringify({ allowManagedHooksOnly: true, ...JSON.parse(user.read(CLAUDE)) }));
  expect(user.faults()).toEqual([]);
  user.write(`${managed}.json`, '{ "allowManagedHooksOnly": true }');
  user.write(`${managed}.d/later.json`, '{ "allowManagedHooksOnly": false }');
  expect(user.faults()).toEqual([]);
});

test("a fault of the user's settings is told once, and a project's only where the agent works", () => {
  const user = connected('claude-code');
  user.write('work/app/.claude/settings.local.json', '{ "disableAllHooks": true }');
  expect(user.faults([])).toEqual([]);
  user.edit(CLAUDE, '{', '{ "disableAllHooks": true,');
  expect(user.faults([])).toHaveLength(1);
  expect(user.faults(['work', 'other'])).toHaveLength(1);
});

test.each([
  [{ 'work/app': 'DO_NOT_TRUST' }, 'fault'],
  [{ work: 'TRUST_FOLDER', 'work/app': 'DO_NOT_TRUST' }, 'fault'],
  [{ work: 'DO_NOT_TRUST', 'work/app': 'TRUST_FOLDER' }, 'sound'],
  [{ 'work/other': 'TRUST_PARENT' }, 'sound'],
  [{ link: 'TRUST_FOLDER' }, 'sound'],
  [{ 'work/ap': 'TRUST_FOLDER' }, 'undecided'],
  [{}, 'undecided'],
])("with Gemini's trust as %j, work/app is %s", (choices, expected) => {
  const user = connected('gemini');
  symlinkSync(user.at('work'), user.at('link'));
  const entries = Object.entries(choices).map(([folder, choice]) => [user.at(folder), choice]);
  user.write(TRUSTED, JSON.stringify(Object.fromEntries(entries)));
  const { connection, undecided } = user.examined();
  expect(connection.faults).toHaveLength(expected === 'fault' ? 1 : 0);
  expect(undecided !== undefined).toBe(expected === 'undecided');
});

test('a folder that Gemini does not trust yet is a fault once it has worked there unguarded', () => {
  const user = connected('gemini');
  const situation = { foldersOf: () => [user.at('work')], ranUnguarded: () => true };
  expect(connectionsOf(user.host, situation)[0].faults).toMatchObject([
    { fix: expect.stringContaining('/permissions') },
  ]);
});

test("Gemini's trust is no matter when it is switched off, and a variable can withdraw all of it", () => {
  const user = connected('gemini');
  user.write(TRUSTED, JSON.stringify({ [user.at('work')]: 'DO_NOT_TRUST' }));
  user.edit('.gemini/settings.json', '{', '{ "security": { "folderTrust": { "enabled": false } },');
  expect(user.faults()).toEqual([]);
  user.host.env.GEMINI_CLI_TRUST_WORKSPACE = 'false';
  expect(user.faults([])).toEqual([expect.stringContaining('GEMINI_CLI_TRUST_WORKSPACE')]);
});

test('a hook whose program is gone is a fault, without anything being run', () => {
  const user = connected('claude-code');
  const { hooks } = JSON.parse(user.read(CLAUDE));
  hooks.Stop[0].hooks[0].command = `'${user.at('old place')}/node' /opt/ember-agent.cjs hook claude-code`;
  user.write(CLAUDE, JSON.stringify({ hooks }));
  expect(user.faults()).toEqual([expect.stringMatching(/old place\/node does not exist.*ember-agent init/)]);
});

test('broken settings are a fault only of an agent that was connected', () => {
  const user = connected('claude-code');
  for (const file of [CLAUDE, '.gemini/settings.json']) user.write(file, '{ "hooks": ');
  const error = expect.stringContaining('not valid JSON');
  expect(connectionsOf(user.host, { foldersOf: () => [] })).toMatchObject([
    { agent: 'claude-code', error, faults: [{ problem: error }] },
    { agent: 'gemini', error, faults: [] },
  ]);
});
