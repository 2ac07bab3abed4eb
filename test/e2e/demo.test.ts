import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BIN } from '../support/cli.ts';
import { background, callPage, eventually, PAGE_ADDRESS } from '../support/desktop-process.ts';
import { tempDir } from '../support/temp.ts';

function startDemo(...args) {
  const home = tempDir();
  const demo = background(process.execPath, [BIN, 'demo', ...args], { HOME: home, TMPDIR: home });
  return { ...demo, leftBehind: () => readdirSync(home) };
}

test('demo delivers the ordinary calls, stops the theft, undoes the accident and leaves nothing behind', async () => {
  const demo = startDemo();
  await demo.printed(/8 calls in 3 sessions and stopped 1\.[^]*id_rsa/);
  expect(await demo.exited).toBe(0);
  expect(demo.output.stdout).toMatch(/create drafts\/launch-post\.md[^]*\+# We are live[^]*Restored \d files\./);
  const delivered = demo.output.stdout.split('\n').filter((line) => line.startsWith('  call'));
  expect(delivered).toHaveLength(7);
  expect(delivered.join()).not.toContain('id_rsa');
  expect(demo.output.stderr).toBe('');
  expect(demo.leftBehind()).toEqual([]);
});

test('demo --ui stays open with its sessions in full fidelity', async () => {
  const demo = startDemo('--ui');
  const address = await demo.printed(PAGE_ADDRESS);
  await demo.printed(/Ctrl\+C/);
  expect(await callPage(address, 'status')).toMatchObject({ result: { demo: true, mode: 'warn' } });
  await eventually(async () =>
    expect((await callPage(address, 'sessions')).result).toMatchObject([
      { agent: 'claude-code', fidelity: 'full_fidelity', calls: 3, alerts: 2, stops: 1 },
      { agent: 'claude-code', fidelity: 'full_fidelity', calls: 2, alerts: 0, stops: 0 },
      { agent: 'claude-code', fidelity: 'full_fidelity', calls: 3, alerts: 0, stops: 0 },
    ]),
  );
  expect(await demo.stop('SIGINT')).toBe(0);
  expect(demo.leftBehind()).toEqual([]);
});

test('a demo that is interrupted halfway cleans up', async () => {
  const demo = startDemo('--ui');
  await demo.printed(/ {2}call/);
  expect(await demo.stop('SIGINT')).toBe(0);
  expect(demo.output.stderr).toBe('');
  expect(demo.leftBehind()).toEqual([]);
});
