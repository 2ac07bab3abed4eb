import { expect, test } from 'vitest';
import { loadConfig } from '../../src-main/settings/config-file.ts';
import { parseSettings } from '../../src-main/setup/formats.ts';
import { planInit } from '../../src-main/setup/init.ts';
import { proxyDependents } from '../../src-main/setup/proxy-dependents.ts';
import { CLAUDE, CODEX, CONFIG, userWith } from './user.ts';

const PROXY = 'http://127.0.0.1:9452';
const envOf = (user) => JSON.parse(user.read(CLAUDE)).env;

test('agents are found by their folder or on the PATH, and where variables move them', () => {
  const user = userWith({ 'bin/opencode': '', 'réglages/settings.json': '{}', 'cx/config.toml': '' });
  const moved = { CLAUDE_CONFIG_DIR: user.at('réglages'), CODEX_HOME: user.at('cx') };
  Object.assign(user.host.env, { PATH: user.at('bin'), ...moved });
  const views = user.init();
  expect(views.map(({ agent }) => agent)).toEqual(['claude-code', 'codex', 'opencode']);
  expect(user.read('réglages/settings.json')).toContain('hook claude-code');
  expect(user.read('cx/config.toml')).toContain(`${user.at('cx/hooks.json')}:pre_tool_use:0:0`);
  expect(user.read('.config/opencode/plugins/ember-agent-monitor.ts')).toContain('hook opencode');
});

test("hooks wait 300 seconds, in each agent's unit", () => {
  const user = userWith();
  user.init({ agents: ['claude', 'gemini'] });
  expect(JSON.parse(user.read(CLAUDE)).hooks.PreToolUse[0].hooks[0].timeout).toBe(300);
  expect(JSON.parse(user.read('.gemini/settings.json')).hooks.BeforeTool[0].hooks[0].timeout).toBe(300_000);
});

test('after Node has moved, only the launcher changes', () => {
  const user = userWith({ [CODEX]: '' });
  user.init();
  const settings = user.files();
  user.host.node = '/opt/new node/node';
  user.init();
  expect(user.files()).toEqual(settings);
  expect(user.read('.ember/agent-monitor/bin/ember-agent')).toContain("node='/opt/new node/node'");
  user.uninstall();
  expect(user.files()).toEqual({ [CODEX]: '' });
});

test('R20: by default nothing depends on the proxy', () => {
  const user = userWith({ [CLAUDE]: '{}' });
  user.init();
  expect(envOf(user)).toBeUndefined();
  expect(proxyDependents(user.host)).toEqual([]);
  user.init({ proxy: true });
  expect(proxyDependents(user.host)).toMatchObject([{ agent: 'claude-code', port: 9452 }]);
  user.edit(CLAUDE, PROXY, 'https://gateway.example');
  expect(proxyDependents(user.host)).toEqual([]);
});

test('R16: the proxy keeps tool search on, and states the other losses', () => {
  const user = userWith({ [CLAUDE]: '{}' });
  const [{ notes }] = user.init({ proxy: true });
  expect(envOf(user)).toEqual({ ANTHROPIC_BASE_URL: PROXY, ENABLE_TOOL_SEARCH: 'true' });
  expect(notes.join(' ')).toMatch(/cannot work while the monitor is not running.*1M.*Remote Control/);
});

test("R16: the user's own choice of tool search stands", () => {
  const saved = userWith({ [CLAUDE]: '{ "env": { "ENABLE_TOOL_SEARCH": "false" } }' });
  const exported = userWith({ [CLAUDE]: '{}' }, { ENABLE_TOOL_SEARCH: 'auto' });
  for (const user of [saved, exported]) user.init({ proxy: true });
  expect([saved, exported].map((user) => envOf(user).ENABLE_TOOL_SEARCH)).toEqual(['false', undefined]);
});

test('a gateway becomes the upstream, from the shell or from a custom provider', () => {
  const provider = 'model_provider = "work"\n[model_providers.work]\nbase_url = "https://o.example/v1"\n';
  const user = userWith({ [CLAUDE]: '{}', [CODEX]: provider }, { ANTHROPIC_BASE_URL: 'https://a.example' });
  user.init({ proxy: true });
  const upstreams = { anthropic: 'https://a.example', openai: 'https://o.example/v1', chatgpt: 'https://o.example/v1' };
  expect(loadConfig(user.host.dataDir).upstreams).toMatchObject(upstreams);
  expect(parseSettings(CODEX, user.read(CODEX)).model_providers.work.base_url).toBe(`${PROXY}/v1`);
});

test("one agent's key is not sent to another's gateway", () => {
  const user = userWith({ [CLAUDE]: '{ "env": { "ANTHROPIC_BASE_URL": "https://a.example" } }' });
  const [, opencode] = planInit(user.host, { agents: ['claude', 'opencode'], proxy: true });
  expect(opencode.view.error).toContain('https://a.example for claude-code');
});

test('a new port moves the base URL, and is not taken for a gateway', () => {
  const user = userWith({ [CLAUDE]: '{}' });
  user.init({ proxy: true });
  user.write(CONFIG, 'port: 9000\n');
  user.init({ proxy: true });
  expect(envOf(user).ANTHROPIC_BASE_URL).toBe('http://127.0.0.1:9000');
  expect(user.read(CONFIG)).toBe('port: 9000\n');
});

test('the shown change has no secret, and the record of it no neighbouring key', () => {
  const env = {
    ANTHROPIC_BASE_URL: 'https://me:hush1@a.example/?k=hush2',
    ANTHROPIC_CUSTOM_HEADERS: 'x-team: hush3',
    ANTHROPIC_AUTH_TOKEN: 'hush4',
    LAST: '1',
  };
  const user = userWith({ [CLAUDE]: JSON.stringify({ env }, null, 2) });
  const shown = JSON.stringify(user.init({ proxy: true }));
  expect(shown).toContain('ANTHROPIC_AUTH_TOKEN');
  expect(shown).not.toContain('hush');
  expect(user.read('.ember/agent-monitor/setup.json')).not.toContain('hush4');
});
