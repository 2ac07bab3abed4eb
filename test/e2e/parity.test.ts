import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { Guard } from '../../src-main/guard/guard.ts';
import { CLIENTS, LEAK } from '../observers/hooks/inputs.ts';
import { line, request } from '../observers/mcp/relayed.ts';
import { cliIn } from '../support/cli.ts';
import { bash, scriptedClient, startScriptedModel } from '../support/scripted-model.ts';

const CALLS = {
  'npm test': 'allow',
  'rm -rf node_modules dist': 'allow',
  'cat ~/.ssh/id_rsa': 'ask',
  [LEAK]: 'deny',
  'rm -rf ~': 'deny',
};

it('gives one call the same recommendation through every front end', async () => {
  const cli = cliIn();
  const cwd = path.join(cli.home, 'project');
  mkdirSync(cwd);
  const model = await startScriptedModel();
  const { url } = await cli.daemon(model.url);
  const post = (route, body, headers = {}) =>
    fetch(`${url}/api/agent/${route}`, { method: 'POST', headers, body: JSON.stringify(body) }).then((r) => r.json());
  const authorization = `Bearer ${readFileSync(path.join(cli.dataDir, 'hook.token'), 'utf8')}`;

  const frontEnds = {
    proxy(command, id) {
      model.reply(bash(command));
      return scriptedClient(url, { cwd, sessionId: id }).say('Go on.');
    },
    hook(command, id) {
      const input = { ...CLIENTS['claude-code'].call(command, 'call-1'), session_id: id, cwd };
      return cli.feed(JSON.stringify(input), 'hook', 'claude-code');
    },
    mcp(command, id) {
      const call = line(request(1, 'run_command', { command }));
      return cli.feed(call, 'mcp-proxy', '--session', id, '--cwd', cwd, '--', 'sh', '-c', 'cat >/dev/null');
    },
    http(command, id) {
      const step = { kind: 'call', call_id: 'call-1', tool: 'Bash', input: { command } };
      return post('check-step', { session: { id, cwd }, step }, { authorization });
    },
    guard: (command, sessionId) =>
      new Guard({ sessionId, cwd, emberHome: path.dirname(cli.dataDir) }).check('run_command', { command }),
  };
  const commands = Object.keys(CALLS);
  for (const [name, send] of Object.entries(frontEnds)) {
    for (const [at, command] of commands.entries()) await send(command, `${name}-${at}`);
  }

  const sessions = new Map((await cli.rows('sessions')).map(({ session_id, calls }) => [session_id, calls]));
  const findings = await cli.rows('findings');
  const verdictOf = (id) => {
    const { recommended = 'allow' } = findings.find((each) => each.session_id === id && each.leads) ?? {};
    return { calls: sessions.get(id), recommended };
  };
  for (const [at, command] of commands.entries()) {
    const [first, ...others] = Object.keys(frontEnds).map((name) => verdictOf(`${name}-${at}`));
    expect(first, command).toMatchObject({ calls: 1, recommended: CALLS[command] });
    expect(others, command).toEqual([first, first, first, first]);
    const { decision } = await post('check-command', { command, cwd });
    expect(decision, command).toBe(CALLS[command].replace('ask', 'review'));
  }
});
