import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test, vi } from 'vitest';
import { cliIn } from '../support/cli.ts';
import { NO_UPSTREAM } from '../support/monitor.ts';
import { bash, result, scriptedClient, send, startScriptedModel } from '../support/scripted-model.ts';

const ONE_LINE = /^ember-agent: [^\n]+\n$/;

async function stoppedTheft() {
  const [cli, model] = [cliIn(), await startScriptedModel()];
  const daemon = await cli.daemon(model.url, '--mode', 'warn');
  const client = scriptedClient(daemon.url);
  const look = bash('ls');
  model.reply(look);
  await client.say('Tidy up \u001b[2J\u009b\u202e');
  model.reply(bash('cat ~/.ssh/id_rsa'));
  const reply = await client.say(result(look, 'notes.txt'));
  return { cli, daemon, client, reply };
}

test('a stop survives a kill, and every reading command shows it with the monitor down', async () => {
  const { cli, daemon, client, reply } = await stoppedTheft();
  expect(await cli.rows('status')).toMatchObject([{ running: true, mode: 'warn' }]);
  await daemon.stop('SIGKILL');

  expect(await cli.rows('status')).toMatchObject([{ running: false }]);
  expect(await cli.rows('sessions')).toMatchObject([
    { session_id: client.sessionId, agent: 'claude-code', cwd: '/home/dev/project' },
  ]);
  const [finding] = await cli.rows('findings', '--alerts', '--session', client.sessionId);
  expect(finding).toMatchObject({ rule_id: 'sensitive_zone_access', action: 'deny' });
  expect(reply).toMatchObject({
    stop_reason: 'end_turn',
    content: [{ text: expect.stringContaining(finding.finding_id) }],
  });
  const trace = await cli.rows('trace', client.sessionId);
  expect(trace.find((event) => event.event_id === finding.event_id).input.command).toBe('cat ~/.ssh/id_rsa');
  expect(await cli.rows('trace', client.sessionId, '--limit', '2')).toEqual(trace.slice(0, 2));
  expect(await cli.run('verify')).toMatchObject({ code: 0 });
});

test('hostile text is inert in the terminal, and no key is stored', async () => {
  const { cli, daemon, client } = await stoppedTheft();
  for (const format of [[], ['--json']]) {
    const { stdout } = await cli.run('trace', client.sessionId, ...format);
    expect(stdout).toContain('Tidy up');
    expect(stdout).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
  }
  expect(await daemon.stop()).toBe(0);
  const files = readdirSync(cli.dataDir, { withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ name }) => readFileSync(path.join(cli.dataDir, name)).includes('sk-ant-dummy'))).toEqual([]);
});

test('verify names the first bad row and exits 1', async () => {
  const { cli, daemon, client } = await stoppedTheft();
  await daemon.stop();
  const db = new Sqlite(path.join(cli.dataDir, 'monitor.db'));
  const edit = `UPDATE events SET body = replace(body, 'Tidy', 'Wipe') WHERE kind = 'user_prompt' RETURNING event_id`;
  const eventId = String(db.prepare(edit).pluck().get());
  db.close();
  const { code, stdout } = await cli.run('verify');
  expect(code).toBe(1);
  expect(stdout).toContain(`(event ${eventId}) of session ${client.sessionId}`);
});

test('scan imports a transcript once, with the monitor down or up', async () => {
  const cli = cliIn();
  const message = { role: 'assistant', content: [bash('cat ~/.aws/credentials')] };
  const record = { type: 'assistant', uuid: 'u1', parentUuid: null, sessionId: 's1', cwd: '/home/dev/app', message };
  writeFileSync(path.join(cli.home, 'saved.txt'), `${JSON.stringify(record)}\n`);
  const findings = await cli.rows('scan', 'saved.txt');
  expect(findings).toMatchObject([{ session_id: 's1', rule_id: 'sensitive_zone_access', imported: true }]);

  await cli.daemon(NO_UPSTREAM);
  expect(await cli.run('scan', 'saved.txt')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(' 0 new events'),
  });
  expect(await cli.rows('findings')).toEqual(findings);
});

test('a busy port and a second monitor are each named in one line', async () => {
  const [cli, model] = [cliIn(), await startScriptedModel()];
  const { port } = new URL(model.url);
  const busy = await cli.run('daemon', '--port', port, '--upstream', NO_UPSTREAM);
  expect(busy).toMatchObject({ code: 2, stderr: expect.stringMatching(ONE_LINE) });
  expect(busy.stderr).toContain(port);

  await cli.daemon(NO_UPSTREAM);
  const second = await cli.run('daemon', '--port', '0', '--upstream', NO_UPSTREAM);
  expect(second).toMatchObject({ code: 2, stderr: expect.stringMatching(/^[^\n]+already running[^\n]+\n$/) });
});

test('an unreachable upstream is named in one line, however often it is tried', async () => {
  const daemon = await cliIn().daemon(NO_UPSTREAM);
  for (let attempt = 0; attempt < 3; attempt++) {
    expect((await send(daemon.url, scriptedClient(daemon.url).request([]))).status).toBe(502);
  }
  await vi.waitFor(() => expect(daemon.stderr()).toMatch(ONE_LINE));
  expect(daemon.stderr()).toContain(NO_UPSTREAM);
});

test('a broken config file is named in one line, with its line', async () => {
  const cli = cliIn();
  mkdirSync(cli.dataDir, { recursive: true });
  writeFileSync(path.join(cli.dataDir, 'config.yaml'), 'port: 0\nmode: loud\n');
  const { code, stderr } = await cli.run('daemon', '--upstream', NO_UPSTREAM);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(ONE_LINE) });
  expect(stderr).toContain('config.yaml:2');
});

test.each([
  [['daemon', '--mode', 'loud'], 'observe, warn or block'],
  [['sessions', '--limit', '0'], 'whole number'],
  [['trace', 'nope'], 'no session has the id nope'],
  [['scan', 'missing.jsonl'], 'missing.jsonl'],
  [['sesions'], 'unknown command'],
])('%j exits 2 with one line', async (args, cause) => {
  const { code, stderr } = await cliIn().run(...args);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(ONE_LINE) });
  expect(stderr).toContain(cause);
});
