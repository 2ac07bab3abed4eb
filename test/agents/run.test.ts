import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { NO_UPSTREAM, startTestMonitor } from '../support/monitor.ts';
import { startScriptedModel, text } from '../support/scripted-model.ts';
import { tempDir } from '../support/temp.ts';

const CLI = path.resolve(import.meta.dirname, '../../src-main/cli/main.ts');
const HOSTED = ['--port', '0', '--upstream', NO_UPSTREAM];

// Stands in for the client: it reports how it was started, then does what its last argument says.
const STAND_IN = `#!${process.execPath}
const { readFileSync } = require('node:fs');
const [, , , given, ...args] = process.argv;
const settings = JSON.parse(given.startsWith('{') ? given : readFileSync(given, 'utf8'));
const { ANTHROPIC_BASE_URL: url, ENABLE_TOOL_SEARCH: toolSearch } = process.env;
console.log(JSON.stringify({ given, settings, args, url, toolSearch }));
if (args.at(-1) === 'ask') fetch(url + '/v1/messages', { method: 'POST', body: '{"messages":[],"stream":false}' });
if (args.at(-1) === 'wait') setInterval(() => {}, 1000);
if (args.at(-1) === 'fail') (process.stderr.write(readFileSync(0)), process.exit(7));
`;

function start(args, { home = tempDir(), env = {} } = {}) {
  const bin = tempDir();
  writeFileSync(path.join(bin, 'claude'), STAND_IN, { mode: 0o755 });
  const child = spawn(process.execPath, [CLI, 'run', ...args], { cwd: home, env: { HOME: home, PATH: bin, ...env } });
  onTestFinished(() => void child.kill());
  child.stdin.end('from stdin');
  return child;
}

async function run(args, options?) {
  const child = start(args, options);
  const [out, err, [code]] = await Promise.all([readText(child.stdout), readText(child.stderr), once(child, 'exit')]);
  return { code, err, ...(out && JSON.parse(out)) };
}

test('hosts a monitor, passes arguments, stdio and the exit code, and writes only its own data', async () => {
  const home = tempDir();
  const ran = await run([...HOSTED, '--', 'claude', '-p', '$(x) y', 'fail'], { home });
  expect(ran).toMatchObject({ code: 7, err: 'from stdin', args: ['-p', '$(x) y', 'fail'], toolSearch: 'true' });
  expect(ran.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(ran.settings).toEqual({
    env: { ANTHROPIC_BASE_URL: ran.url },
    hooks: expect.anything(),
    disableAllHooks: false,
  });
  expect(readdirSync(home)).toEqual(['.ember']);
});

test("uses the running monitor, and keeps the user's choice of tool search", async () => {
  const { home, url } = await startTestMonitor();
  const env = { ENABLE_TOOL_SEARCH: 'false', ANTHROPIC_BASE_URL: url };
  expect(await run(['--', 'claude'], { home, env })).toMatchObject({ code: 0, url, toolSearch: 'false' });
});

test.each(['the environment', 'user settings'])('forwards to a gateway set in %s', async (place) => {
  const gateway = await startScriptedModel();
  gateway.reply(text('hi'));
  const home = tempDir();
  const env = { ANTHROPIC_BASE_URL: `${gateway.url}/team` };
  mkdirSync(path.join(home, '.claude'));
  if (place === 'user settings')
    writeFileSync(path.join(home, '.claude/settings.json'), `\uFEFF${JSON.stringify({ env })}\r\n`);
  const ran = await run(['--port', '0', '--', 'claude', 'ask'], {
    home,
    env: place === 'user settings' ? { ANTHROPIC_BASE_URL: NO_UPSTREAM } : env,
  });
  expect(ran.url).not.toContain(gateway.url);
  expect(gateway.requests.map(({ url }) => url)).toEqual(['/team/v1/messages']);
});

test('refuses what a running monitor cannot honour', async () => {
  const { home } = await startTestMonitor({ mode: 'observe' });
  const gateway = await run(['--', 'claude'], { home, env: { ANTHROPIC_BASE_URL: `${NO_UPSTREAM}/other` } });
  expect(gateway).toEqual({ code: 2, err: expect.stringContaining('ANTHROPIC_BASE_URL names a gateway') });
  const mode = await run(['--mode', 'block', '--', 'claude'], { home });
  expect(mode).toEqual({ code: 2, err: expect.stringContaining('already running with mode observe') });
});

test("merges the user's --settings without showing them in the arguments", async () => {
  const home = tempDir();
  writeFileSync(path.join(home, 'mine.json'), '{"model":"m","env":{"TOKEN":"dummy"}}');
  const ran = await run([...HOSTED, '--', 'claude', '--settings', 'mine.json', '-c'], { home });
  expect(ran).toMatchObject({
    args: ['-c'],
    settings: { model: 'm', env: { TOKEN: 'dummy', ANTHROPIC_BASE_URL: ran.url } },
  });
  expect(ran.given).not.toContain('dummy');
  expect(existsSync(ran.given)).toBe(false);
});

test("adds its hooks after the user's own, with the very command that init installed", async () => {
  const home = tempDir();
  const group = (command) => ({ hooks: [expect.objectContaining({ command })] });
  const hooksOf = (command) => JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: 'command', command }] }] } });
  const installed = '/opt/node /opt/ember/bin/ember-agent.cjs hook claude-code';
  mkdirSync(path.join(home, '.claude'));
  writeFileSync(path.join(home, '.claude/settings.json'), hooksOf(installed));
  const { settings } = await run([...HOSTED, '--', 'claude', '--settings', hooksOf('mine')], { home });
  expect(settings.hooks.PreToolUse).toEqual([group('mine'), group(installed)]);
});

test.each(['{ "disableAllHooks": true }', '{ broken'])(
  'adds no hooks to a project whose settings are %s',
  async (saved) => {
    const home = tempDir();
    mkdirSync(path.join(home, '.claude'));
    writeFileSync(path.join(home, '.claude/settings.local.json'), saved);
    const { settings, url } = await run([...HOSTED, '--', 'claude'], { home });
    expect(settings).toEqual({ env: { ANTHROPIC_BASE_URL: url } });
  },
);

test('passes a signal on and reports it as a shell does', async () => {
  const child = start([...HOSTED, '--', 'claude', 'wait']);
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([143, null]);
});

test.each([
  ['./missing/claude', 'cannot start ./missing/claude: not found'],
  ['other', 'the agents it can start are claude'],
])('names the cause when it cannot start %s', async (program, cause) => {
  expect(await run([...HOSTED, '--', program])).toEqual({ code: 2, err: expect.stringContaining(cause) });
});
