import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { addressFileOf, readAddress } from '../../../src-main/control/address.ts';
import { askMonitor } from '../../../src-main/observers/hooks/ask-monitor.ts';
import { startTestMonitor } from '../../support/monitor.ts';
import { CLIENTS, LEAK } from './inputs.ts';

test.each([
  [0, 'answered'],
  [5, 'down'],
])("with %i bytes of the monitor's denial lost, the hook takes it as %s", async (lost, is) => {
  const { dataDir, home } = await startTestMonitor({ mode: 'warn' });
  const real = readAddress(dataDir);
  const relay = createServer(async (hook) => {
    const reply = await buffer(hook.pipe(connect(real.socket)));
    hook.end(reply.subarray(0, reply.length - lost));
  });
  const socket = path.join(home, 'relay.sock');
  await once(relay.listen(socket), 'listening');
  onTestFinished(() => void relay.close());
  writeFileSync(addressFileOf(dataDir), JSON.stringify({ ...real, socket }));

  const input = Buffer.from(JSON.stringify(CLIENTS['claude-code'].call(LEAK, 'a')));
  expect(await askMonitor(dataDir, 'claude-code', input)).toMatchObject({ is });
});
