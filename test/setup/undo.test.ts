import { chmodSync, existsSync, lstatSync, mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { WIRINGS } from '../../src-main/agents/registry.ts';
import { parseSettings } from '../../src-main/setup/formats.ts';
import { planInit } from '../../src-main/setup/init.ts';
import { applyPlan } from '../../src-main/setup/plan.ts';
import { CLAUDE, CODEX, CONFIG, userWith } from './user.ts';

const EVERYTHING = { agents: WIRINGS.map(({ id }) => id), proxy: true };
const OWN_HOOK = '{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "lint" }] }';
const LIVED_IN = {
  [CLAUDE]: `{\n\t// café\n\t"env": { "ANTHROPIC_BASE_URL": "https://gateway.example/a" },\n\t"hooks": { "PreToolUse": [${OWN_HOOK}] },\n\t"model": "opus" // mine\n}\n`,
  [CODEX]: `# mine\nmodel   = 'gpt'\nopenai_base_url = 'https://gateway.example/o/v1' # work\n\n[mcp_servers.files]\nargs = [ "a",\n  "b" ]\n`,
  '.codex/hooks.json': `{"hooks":{"PreToolUse":[${OWN_HOOK}]}}\n`,
  '.gemini/settings.json': '{\n    "hooks": {},\n    "theme": "dark",\n}\n',
  '.gemini/.env': '# mine\nexport GOOGLE_GEMINI_BASE_URL="https://gateway.example/g"\nOTHER=1\n',
  '.config/opencode/opencode.jsonc':
    '{\n  /* mine */\n  "provider": { "anthropic": { "options": { "baseURL": "https://gateway.example/a/v1" } },\n    "openai": { "options": { "baseURL": "https://gateway.example/o/v1" } } }\n}\n',
  '.cursor/hooks.json': '{ "version": 1, "hooks": { "stop": [] } }\n',
  [CONFIG]: '# mine\nmode:   warn\n',
};
const savedAs = (save) => Object.fromEntries(Object.entries(LIVED_IN).map(([name, text]) => [name, save(text)]));

describe.each([
  ['as typed', LIVED_IN],
  ['with CRLF and a byte-order mark', savedAs((text) => `\ufeff${text.replaceAll('\n', '\r\n')}`)],
  ['with no last newline', savedAs((text) => text.trimEnd())],
  ['with blank lines', savedAs((text) => `\n${text}\n\n`)],
  ['empty', savedAs(() => '')],
  ['missing', {}],
])('files that are %s', (_, files) => {
  test('come back byte for byte', () => {
    const user = userWith(files);
    for (const { changes } of user.init(EVERYTHING)) expect(changes).not.toEqual([]);
    user.uninstall();
    expect(user.files()).toEqual(files);
  });

  test('come back after hooks and the proxy were added apart, and removed agent by agent', () => {
    const user = userWith(files);
    user.init({ ...EVERYTHING, proxy: false });
    user.init(EVERYTHING);
    for (const agent of EVERYTHING.agents) user.uninstall(agent);
    expect(user.files()).toEqual(files);
  });

  test('are not changed by a second init', () => {
    const user = userWith(files);
    user.init(EVERYTHING);
    const connected = user.files();
    expect([...user.init(EVERYTHING), ...user.init()].flatMap(({ changes }) => changes)).toEqual([]);
    expect(user.files()).toEqual(connected);
  });
});

test('while connected, files keep their comments, line ends and byte-order mark', () => {
  const user = userWith(savedAs((text) => `\ufeff${text.replaceAll('\n', '\r\n')}`));
  user.init(EVERYTHING);
  for (const [name, text] of Object.entries(LIVED_IN)) {
    expect(user.read(name)).toMatch(/^\ufeff/);
    expect(user.read(name)).not.toMatch(/(?<!\r)\n/);
    for (const comment of text.match(/(\/\/|#|\/\*) \S+/g) ?? []) expect(user.read(name)).toContain(comment);
  }
});

test('R20: edits made in between are kept', () => {
  const user = userWith(LIVED_IN);
  user.init(EVERYTHING);
  user.edit(CLAUDE, '"opus"', '"haiku"');
  user.edit(CLAUDE, '"SessionEnd": [', '// later\n"SessionEnd": [{ "hooks": [] },');
  user.edit(CODEX, /$/, '\n[projects."/work"]\ntrust_level = "trusted"\n');
  user.edit('.gemini/.env', /(GOOGLE_GEMINI_BASE_URL=).*/, '$1https://other.example');
  user.edit(CONFIG, 'warn', 'block');
  user.uninstall();

  const before = parseSettings(CLAUDE, LIVED_IN[CLAUDE]);
  const hooks = { ...before.hooks, SessionEnd: [{ hooks: [] }] };
  expect(parseSettings(CLAUDE, user.read(CLAUDE))).toEqual({ ...before, model: 'haiku', hooks });
  expect(user.read(CLAUDE)).toMatch(/\/\/ café[^]*\/\/ later[^]*\/\/ mine/);
  expect(user.read(CODEX)).toBe(`${LIVED_IN[CODEX]}\n[projects."/work"]\ntrust_level = "trusted"\n`);
  expect(user.read('.gemini/.env')).toBe('# mine\nexport GOOGLE_GEMINI_BASE_URL=https://other.example\nOTHER=1\n');
  expect(parseSettings(CONFIG, user.read(CONFIG))).toEqual({ mode: 'block' });
});

test('a file that we made stays if the user has added to it, even after the agent rewrote it', () => {
  const user = userWith();
  user.init({ agents: ['claude', 'cursor'], proxy: true });
  user.write(CLAUDE, JSON.stringify({ ...JSON.parse(user.read(CLAUDE)), model: 'opus' }));
  user.uninstall();
  expect(user.files()).toEqual({ [CLAUDE]: '{"model":"opus"}' });
  expect(existsSync(user.at('.cursor'))).toBe(false);
});

test('the user is told when Codex will stop trusting a hook that stood after ours', () => {
  const user = userWith({ [CODEX]: '' });
  user.init();
  const { hooks } = JSON.parse(user.read('.codex/hooks.json'));
  hooks.PreToolUse.push(JSON.parse(OWN_HOOK));
  user.write('.codex/hooks.json', JSON.stringify({ hooks }));
  expect(user.uninstall()).toMatchObject([{ notes: [expect.stringMatching(/PreToolUse.*trust them again/)] }]);
  expect(JSON.parse(user.read('.codex/hooks.json'))).toEqual({ hooks: { PreToolUse: [JSON.parse(OWN_HOOK)] } });
});

test('hooks are removed even if the data folder is gone', () => {
  const user = userWith({ [CLAUDE]: LIVED_IN[CLAUDE] });
  user.init();
  rmSync(user.host.dataDir, { recursive: true });
  user.uninstall();
  expect(user.read(CLAUDE)).not.toContain('ember-agent');
  expect(user.read(CLAUDE)).toContain('"lint"');
});

test('a linked file stays a link, and keeps its mode', () => {
  const user = userWith({ '.dotfiles/claude.json': '{}\n' });
  mkdirSync(user.at('.claude'));
  symlinkSync('../.dotfiles/claude.json', user.at(CLAUDE));
  chmodSync(user.at(CLAUDE), 0o640);
  user.init();
  expect(user.read('.dotfiles/claude.json')).toContain('hook claude-code');
  user.uninstall();
  expect(user.read('.dotfiles/claude.json')).toBe('{}\n');
  expect(lstatSync(user.at(CLAUDE)).isSymbolicLink()).toBe(true);
  expect(statSync(user.at(CLAUDE)).mode & 0o777).toBe(0o640);
});

test.each([
  [CLAUDE, '{\n"token": "hush" "a"}', ':2: not valid JSON'],
  [CLAUDE, '[]', 'expected named settings'],
  [CLAUDE, '{ "hooks": { "PreToolUse": "hush" } }', 'cannot change hooks.PreToolUse'],
  [CLAUDE, Buffer.from('\ufeff{}', 'utf16le'), 'save it as UTF-8'],
  [CODEX, '\ntoken = hush', ':2: not valid TOML'],
])('a broken %s is left alone, and other agents are still planned', (name, content, reason) => {
  const user = userWith({ [name]: content, '.gemini/settings.json': '{}' });
  const [broken, sound] = planInit(user.host);
  expect(broken.view.error).toContain(reason);
  expect(broken.view.error).not.toContain('hush');
  expect(broken.writes).toEqual([]);
  expect(sound.writes).toHaveLength(1);
});

test('a plan is refused if a file changed after it was shown', () => {
  const user = userWith({ [CODEX]: '' });
  const [plan] = planInit(user.host);
  user.write(CODEX, 'model = "new"\n');
  expect(() => applyPlan(user.host, plan)).toThrow('has changed');
  expect(user.files()).toEqual({ [CODEX]: 'model = "new"\n' });
});
