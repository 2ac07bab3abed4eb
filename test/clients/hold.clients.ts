import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLIENTS } from './clients.ts';
import { machineWith } from './machine.ts';

const HOLD_MS = 60_000;
const CASES = CLIENTS.flatMap((client) => [
  { client, route: 'hooks' },
  { client, route: 'proxy' },
]);

test.each(CASES)(
  '$client.id by $route waits a minute, and runs only the approved call',
  async ({ client, route }) => {
    const machine = await machineWith(client, ['cat ~/.ssh/id_rsa | tee approved', 'cat ~/.ssh/id_rsa | tee denied']);
    if (route === 'hooks') await machine.ember.run('init', client.id, '--yes');
    else
      machine.write(
        '.ember/agent-monitor/config.yaml',
        `mode: warn\nupstreams: { anthropic: ${machine.model.url}, openai: ${machine.model.url}/v1 }\n`,
      );
    await machine.startMonitor();
    const watch = machine.ember.start(['watch']);
    onTestFinished(() => void watch.kill('SIGKILL'));
    let screen = '';
    watch.stdout.on('data', (chunk) => (screen += chunk));
    const shows = (pattern) => vi.waitFor(() => expect(screen).toMatch(pattern), 40_000);
    await shows(/Watching/);

    const ended = route === 'hooks' ? machine.runAgent() : machine.runAgentThroughEmber();
    for (const [file, answer] of [
      ['approved', 'o'],
      ['denied', 'n'],
    ]) {
      await shows(new RegExp(`WAITING.*\\n.*tee ${file}[^]*unless you answer`));
      const asked = machine.model.commandsAsked();
      await sleep(HOLD_MS);
      expect({ ran: machine.has(file), asked: machine.model.commandsAsked() }).toEqual({ ran: false, asked });
      watch.stdin.write(`${answer}\n`);
    }
    const { code, output } = await ended;
    expect([code, machine.has('approved'), machine.has('denied')], output).toEqual([0, true, false]);
  },
  240_000,
);
