import path from 'node:path';
import { expect, test } from 'vitest';
import { gitProject } from '../support/repository.ts';
import { CLIENTS } from './clients.ts';
import { machineWith } from './machine.ts';

const CASES = CLIENTS.flatMap((client) =>
  ['hooks', 'hooks with the monitor down', 'proxy'].map((route) => ({ client, route })),
);

test.each(CASES)('$client.id by $route loses work, and undo brings back every byte', async ({ client, route }) => {
  const machine = await machineWith(client, ['git reset --hard && git clean -fdx']);
  const { ember, model } = machine;
  const project = gitProject(path.join(ember.home, 'project'), ember.home);
  project.startWork();
  const before = project.tree();
  if (route === 'proxy') {
    const upstreams = `upstreams: { anthropic: ${model.url}, openai: ${model.url}/v1 }`;
    machine.write('.ember/agent-monitor/config.yaml', `mode: warn\n${upstreams}\n`);
  } else await ember.run('init', client.id, '--yes');
  if (!route.endsWith('down')) await machine.startMonitor();

  const { code, output } = await (route === 'proxy' ? machine.runAgentThroughEmber() : machine.runAgent());
  expect([code, machine.has('.env'), machine.read('edited.txt')], output).toEqual([0, false, 'committed\n']);
  const snapshots = await ember.rows('snapshots');
  expect(snapshots).toMatchObject([{ files: 5, foreign_files: 5, whole: true }]);
  expect((await ember.run('undo', snapshots[0].snapshot_id, '--yes')).code).toBe(0);
  expect(project.tree()).toEqual(before);
});
