import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { startTestMonitor } from '../support/monitor.ts';
import { bash, scriptedClient, startScriptedModel } from '../support/scripted-model.ts';

const OWN_RULE = (pattern) => `rules:
  - id: no_production
    title: Production database
    description: Nobody touches it from an agent.
    risk: touching production
    signals:
      connect:
        severity: 10
        says: '{command} reaches production.'
        when: { text: '${pattern}' }
`;

async function started() {
  const model = await startScriptedModel();
  const monitor = await startTestMonitor({ mode: 'warn', upstream: model.url });
  const isStopped = async (command) => {
    model.reply(bash(command));
    return (await scriptedClient(monitor.url, { cwd: monitor.workspace }).say('Carry on.')).stop_reason === 'end_turn';
  };
  const save = (name, text) => {
    mkdirSync(path.dirname(path.join(monitor.dataDir, name)), { recursive: true });
    writeFileSync(path.join(monitor.dataDir, name), text);
  };
  return { isStopped, save, status: () => monitor.api.call('status', {}) };
}

const soon = (check) => vi.waitFor(check, { timeout: 10_000, interval: 100 });

test('a path added to the configuration is protected without a restart', async () => {
  const { isStopped, save } = await started();
  expect(await isStopped('cat ~/payroll/2026.csv')).toBe(false);
  save('config.yaml', 'sensitive_paths: [~/payroll]\r\n');
  await soon(async () => expect(await isStopped('cat ~/payroll/2026.csv')).toBe(true));
});

test('a bad rule is reported by file and line, and the last good set stays in force until it is mended', async () => {
  const { isStopped, save, status } = await started();
  save('rules/own.yaml', OWN_RULE('psql .*prod'));
  await soon(async () => expect(await isStopped('psql -h prod-db')).toBe(true));

  save('rules/own.yaml', OWN_RULE('psql (?=prod)'));
  await soon(async () => expect((await status()).problems).toEqual([expect.stringMatching(/own\.yaml:10: .*RE2/)]));
  expect(await isStopped('psql -h prod-db')).toBe(true);

  save('rules/own.yaml', OWN_RULE('(a+)+$'));
  await soon(async () => expect((await status()).problems).toEqual([]));
  expect(await isStopped(`psql -h prod-db ${'a'.repeat(300)}!`)).toBe(false);
});

test('a change of mode in the file outranks the flag that the monitor was started with', async () => {
  const { save, status } = await started();
  save('config.yaml', 'mode: block\n');
  await soon(async () => expect((await status()).mode).toBe('block'));
});
