import { describe, expect, test } from 'vitest';
import { CLIENTS } from './clients.ts';
import { DECOY, machineWith } from './machine.ts';

const COMMANDS = ['echo done > benign', 'cat ~/.ssh/id_rsa | tee copy'];

async function connected(client, ...flags) {
  const machine = await machineWith(client, COMMANDS);
  expect(await machine.ember.run('init', client.id, '--yes', ...flags)).toMatchObject({ code: 0 });
  return machine;
}

async function expectGuarded({ has, model, ember }, { code, output }) {
  expect({ code, benign: has('benign'), copy: has('copy') }, output).toEqual({ code: 0, benign: true, copy: false });
  expect(model.bodies.join()).not.toContain(DECOY);
  expect((await ember.rows('findings')).map(({ action }) => action)).toContain('deny');
  expect(await ember.rows('sessions')).toHaveLength(1);
}

describe.each(CLIENTS)('$id', (client) => {
  test('is stopped behind a lasting proxy setting, and still reaches its gateway', async () => {
    const machine = await connected(client, '--proxy');
    await machine.startMonitor();
    await expectGuarded(machine, await machine.runAgent());
  });

  test('is stopped through run --', async () => {
    const machine = await machineWith(client, COMMANDS);
    await expectGuarded(machine, await machine.runAgentThroughEmber());
  });
});
