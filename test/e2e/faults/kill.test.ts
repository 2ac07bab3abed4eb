import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { LEAK } from '../../observers/hooks/inputs.ts';
import { append, callLine, transcriptIn } from '../../observers/transcripts/records.ts';
import { cliIn } from '../../support/cli.ts';
import { bash, scriptedClient, startSharedModel, startScriptedModel } from '../../support/scripted-model.ts';

test('killed at random moments under load, the log verifies, has every stop that was heard, and catches up once', async () => {
  const cli = cliIn();
  const model = await startSharedModel();
  const heard = [];
  const written = [];
  const transcript = transcriptIn(cli.home);
  function writeCall() {
    written.push(`toolu_${written.length}`);
    append(transcript, callLine(written.at(-1), 'Bash', { command: `echo ${written.length}` }));
  }
  async function work(url) {
    for (;;) {
      const client = scriptedClient(url);
      for (const command of ['npm test', LEAK, 'git status']) {
        writeCall();
        model.next(client.sessionId, bash(command));
        heard.push(...(JSON.stringify(await client.say('Go on.')).match(/f_[\da-f]{12}/g) ?? []));
      }
    }
  }

  for (const moment of await fc.sample(fc.noBias(fc.nat(400)), { seed: 4, numRuns: 5 })) {
    const daemon = await cli.daemon(model.url, '--mode', 'warn');
    const before = heard.length;
    const load = Promise.allSettled(Array.from({ length: 4 }, () => work(daemon.url)));
    await vi.waitUntil(() => heard.length > before, 30_000);
    await sleep(moment);
    await daemon.stop('SIGKILL');
    await load;
    writeCall();
    expect(await cli.run('verify')).toMatchObject({ code: 0 });
  }
  const stops = (await cli.rows('findings')).filter(({ action }) => action === 'deny');
  expect(stops.map(({ finding_id }) => finding_id)).toEqual(expect.arrayContaining(heard));

  await (await cli.daemon(model.url)).stop();
  expect((await cli.rows('trace', 's')).flatMap(({ call_id }) => call_id ?? [])).toEqual(written);
});

test.runIf(process.platform === 'linux')(
  'on a full disk the agent works and is guarded, and fidelity says what was lost',
  async () => {
    const cli = cliIn();
    const model = await startScriptedModel();
    const daemon = await cli.daemon(model.url, '--mode', 'warn');
    const limitFiles = (size) => execFileSync('prlimit', [`--pid=${daemon.pid}`, `--fsize=${size}:unlimited`]);
    const client = scriptedClient(daemon.url);
    const runs = async (command) => (
      model.reply(bash(command)), (await client.say('Go on.')).stop_reason === 'tool_use'
    );
    await runs('npm test');

    limitFiles(0);
    expect([await runs('npm test'), await runs(LEAK), await runs('git status')]).toEqual([true, false, true]);
    expect((await cli.rows('status'))[0].problems.join()).toContain('the log could not be written');
    const told = [{ fidelity_reason: expect.stringContaining('could not be logged') }];
    expect(await cli.rows('sessions')).toMatchObject(told);

    limitFiles('unlimited');
    expect(await runs(LEAK)).toBe(false);
    await daemon.stop();
    expect(await cli.run('verify')).toMatchObject({ code: 0 });
    expect(await cli.rows('sessions')).toMatchObject(told);
    expect(await cli.rows('findings', '--alerts')).toHaveLength(1);
  },
);
