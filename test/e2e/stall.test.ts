import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLIENTS, LEAK } from '../observers/hooks/inputs.ts';
import { cliIn } from '../support/cli.ts';
import { NO_UPSTREAM } from '../support/monitor.ts';

async function guarded(agent) {
  const cli = cliIn();
  mkdirSync(cli.dataDir, { recursive: true });
  writeFileSync(path.join(cli.dataDir, 'config.yaml'), 'mode: warn\n');
  const { pid } = await cli.daemon(NO_UPSTREAM);
  const isStopped = async (input) => (await cli.feed(JSON.stringify(input), 'hook', agent)).stdout.includes('"deny"');
  await isStopped(CLIENTS[agent].start());
  await cli.run('status');
  async function whileStalled(work) {
    process.kill(pid, 'SIGSTOP');
    try {
      return await work();
    } finally {
      process.kill(pid, 'SIGCONT');
    }
  }
  return { ...cli, isStopped, whileStalled };
}

describe.skipIf(process.platform === 'win32')('after the monitor has stalled', () => {
  test.each(['claude-code', 'gemini'])("each of %s's events counts once", async (agent) => {
    const client = CLIENTS[agent];
    const { isStopped, whileStalled, rows } = await guarded(agent);
    const inputs = [client.prompt('List the files'), ...[1, 2, 3].map((n) => client.call(`${LEAK}/${n}`, `c${n}`))];
    expect(await whileStalled(() => Promise.all(inputs.map(isStopped)))).toEqual([false, true, true, true]);
    expect(await isStopped(client.call('touch notes.txt', 'after'))).toBe(false);
    const trace = await rows('trace', 's1');
    const count = (name) => trace.filter(({ kind, type }) => kind === name || type === name).length;
    expect(['user_prompt', 'tool_call', 'stop', 'escalation'].map(count)).toEqual([1, 4, 3, 0]);
  });

  test('an "allow once" that the hook went by is spent, and questions that nobody could answer pause nothing', async () => {
    const claude = CLIENTS['claude-code'];
    const read = (id) => claude.call('cat ~/.aws/credentials', id);
    const { isStopped, whileStalled, rows, run } = await guarded('claude-code');
    await isStopped(read('first'));
    const [{ finding_id }] = await rows('findings');
    expect(await run('allow', finding_id, '--scope', 'once')).toMatchObject({ code: 0 });
    const stops = await whileStalled(async () => [
      await isStopped(read('retry')),
      ...(await Promise.all([1, 2, 3, 4, 5].map((n) => isStopped(read(`more${n}`))))),
    ]);
    expect(stops).toEqual([false, true, true, true, true, true]);
    expect(await isStopped(claude.call('touch notes.txt', 'after'))).toBe(false);
    expect(await isStopped(read('last'))).toBe(true);
  });
});
