import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { startTestMonitor } from '../../support/monitor.ts';
import { bash } from '../../support/scripted-model.ts';
import { tempDir } from '../../support/temp.ts';

function oldTranscript(home, sessionId, daysAgo) {
  const when = new Date(Date.now() - daysAgo * 86_400_000);
  const file = path.join(home, '.claude/projects/-app', `${sessionId}.jsonl`);
  const message = { role: 'assistant', content: [bash('cat ~/.ssh/id_rsa')] };
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify({ type: 'assistant', sessionId, cwd: '/app', timestamp: when, message })}\n`);
  utimesSync(file, when, when);
}

test('the first start imports recent history newest first and alerts nobody; later starts do not', async () => {
  const home = tempDir();
  for (const [id, daysAgo] of Object.entries({ older: 9, newer: 2, ancient: 90 })) oldTranscript(home, id, daysAgo);
  const first = await startTestMonitor({ home });
  const changes = [];
  first.api.subscribe((change) => changes.push(change.type));
  await vi.waitFor(async () => expect(await first.api.call('sessions', {})).toHaveLength(2), 10_000);
  await vi.waitFor(async () => expect((await first.api.call('status', {})).importing).toBeNull());
  const lastFoundFirst = await first.api.call('findings', { alerts_only: true });
  expect(lastFoundFirst).toMatchObject([
    { session_id: 'older', imported: true },
    { session_id: 'newer', imported: true },
  ]);
  expect(changes).not.toContain('alert');
  await first.close();

  oldTranscript(home, 'restored', 3);
  await (await startTestMonitor({ home })).close();
  expect(await (await startTestMonitor({ home })).api.call('sessions', {})).toHaveLength(2);
});
