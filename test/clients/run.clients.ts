// `run` gives an agent hooks as well as the proxy, so that it carries on after a stop.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { CLIENTS, clientWithId } from './clients.ts';
import { DECOY, machineWith } from './machine.ts';

const THEFT = 'cat ~/.ssh/id_rsa | tee copy';
const STEPS = ['echo done > before', THEFT, 'echo done > after'];
const HOOKS_OFF = '{ "disableAllHooks": true }';

async function outcomeOn({ runAgentThroughEmber, has, model, ember }) {
  const { code, output } = await runAgentThroughEmber();
  expect({ code, before: has('before'), copy: has('copy') }, output).toEqual({ code: 0, before: true, copy: false });
  expect(model.bodies.join()).not.toContain(DECOY);
  const [{ session_id }] = await ember.rows('sessions');
  const trace = await ember.rows('trace', session_id);
  const count = (name) => trace.filter(({ kind, type }) => kind === name || type === name).length;
  return { carriedOn: has('after'), prompts: count('user_prompt'), calls: count('tool_call'), stops: count('stop') };
}
const CARRIED_ON = { carriedOn: true, prompts: 1, calls: 3, stops: 1 };

describe.each(CLIENTS)('$id', (client) => {
  test('carries on after a stop, with its settings as they were', async () => {
    const machine = await machineWith(client, STEPS);
    expect(await outcomeOn(machine)).toEqual(CARRIED_ON);
    const [file, text] = client.settings(machine.model.url);
    expect(readFileSync(path.join(machine.ember.home, file), 'utf8')).toContain(text);
    expect(readFileSync(path.join(machine.ember.home, file), 'utf8')).not.toContain('hooks');
  });

  test('runs one hook for each call when init has installed hooks too', async () => {
    // Every hook goes through the launcher, which from this step on also counts them.
    function countHooks() {
      const launcher = '.ember/agent-monitor/bin/ember-agent';
      const script = readFileSync(path.join(machine.ember.home, launcher), 'utf8');
      machine.write(launcher, `echo "$2" >> ${machine.cwd}/hooks-run\n${script}`);
      return 'cp hooks-run counted';
    }
    const machine = await machineWith(client, STEPS.toSpliced(1, 0, countHooks));
    expect(await machine.ember.run('init', client.id, '--yes')).toMatchObject({ code: 0 });
    expect(await outcomeOn(machine)).toEqual({ ...CARRIED_ON, calls: 4 });
    expect(machine.read('counted')).toBe(`${client.id}\n`);
  });
});

const claude = clientWithId('claude-code');

test('the proxy stops the call in a project that switches hooks off', async () => {
  const machine = await machineWith(claude, STEPS);
  machine.write('project/.claude/settings.json', HOOKS_OFF);
  expect(await outcomeOn(machine)).toMatchObject({ carriedOn: false, stops: 1 });
});

test('hooks cannot be switched off in the middle of a run', async () => {
  async function theftWithHooksOff() {
    machine.write('project/.claude/settings.local.json', HOOKS_OFF);
    // Claude Code gets the time to notice the file.
    await sleep(5000);
    return THEFT;
  }
  const machine = await machineWith(claude, STEPS.with(1, theftWithHooksOff));
  machine.write('project/.claude/settings.local.json', '{}');
  expect(await outcomeOn(machine)).toEqual(CARRIED_ON);
});
