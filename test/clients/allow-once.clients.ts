import { expect, test } from 'vitest';
import { CLIENTS } from './clients.ts';
import { DECOY, machineWith } from './machine.ts';

const COPY = 'cat ~/.ssh/id_rsa | tee -a copies';
/** Whether the transcript or the hook reports a retry first is a race, so it is run several times. */
const ROUNDS = 5;
test.each(CLIENTS)('$id by hooks runs one retry for each "allow once"', async (client) => {
  async function retryAllowed() {
    const stopped = (await machine.ember.rows('findings')).find(
      ({ triage, action }) => triage === 'open' && action === 'deny',
    );
    await machine.ember.run('allow', stopped.finding_id, '--scope', 'once');
    return COPY;
  }
  const rounds = Array.from({ length: ROUNDS }, () => [retryAllowed, COPY]);
  const machine = await machineWith(client, [COPY, ...rounds.flat()]);
  expect(await machine.ember.run('init', client.id, '--yes')).toMatchObject({ code: 0 });
  await machine.startMonitor();
  const { code, output } = await machine.runAgent();
  expect(code, output).toBe(0);
  expect(machine.has('copies') && machine.read('copies')).toBe(`${DECOY}\n`.repeat(ROUNDS));
  const [{ session_id }] = await machine.ember.rows('sessions');
  const trace = await machine.ember.rows('trace', session_id);
  const count = (name) => trace.filter(({ kind, type }) => kind === name || type === name).length;
  expect(['tool_call', 'allowance_used', 'stop'].map(count)).toEqual([2 * ROUNDS + 1, ROUNDS, ROUNDS + 1]);
});
