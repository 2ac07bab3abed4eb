import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { askMonitor } from '../../src-main/observers/hooks/ask-monitor.ts';
import { configFileOf } from '../../src-main/settings/config-file.ts';
import { dataDirOf } from '../../src-main/settings/data-dir.ts';
import { NO_UPSTREAM, quantile, report, startDaemon, throwawayHome, timed } from './harness.ts';

const FILES = 20_000;
const DIRTY = 25;
const HARMLESS_RUNS = 1000;
const WIPES = 20;

const fileOf = (cwd: string, at: number): string => path.join(cwd, `src/part${at % 200}/file${at}.js`);
const contentOf = (mark: string): string => `// ${mark}\n`.repeat(200);

async function makeRepository(home: string): Promise<string> {
  const cwd = path.join(home, 'project');
  for (let at = 0; at < FILES; at++) {
    mkdirSync(path.dirname(fileOf(cwd, at)), { recursive: true });
    writeFileSync(fileOf(cwd, at), contentOf(`file ${at}`));
  }
  // Git reads every file that was changed in the same second as its index.
  await sleep(1100);
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0'];
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'first'],
  ])
    execFileSync('git', [...identity, ...args], { cwd, env: { HOME: home, PATH: process.env.PATH } });
  return cwd;
}

export async function benchSnapshots(): Promise<void> {
  await using parts = new AsyncDisposableStack();
  const [on, off] = [throwawayHome(parts), throwawayHome(parts)];
  const cwd = await makeRepository(on);
  mkdirSync(dataDirOf({}, off), { recursive: true });
  writeFileSync(configFileOf(dataDirOf({}, off)), 'snapshots: off\n');
  const { api } = await startDaemon(on, NO_UPSTREAM, parts);
  await startDaemon(off, NO_UPSTREAM, parts);
  const timeOf = (home: string, command: string): Promise<number> => {
    const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: crypto.randomUUID() };
    const input = Buffer.from(JSON.stringify({ session_id: 'bench', cwd, hook_event_name: 'PreToolUse', ...call }));
    return timed(() => askMonitor(dataDirOf({}, home), 'claude-code', input));
  };

  const harmless = new Map([on, off].map((home) => [home, [] as number[]]));
  for (let run = 0; run < HARMLESS_RUNS; run++) {
    for (const home of run % 2 ? [on, off] : [off, on])
      harmless.get(home)?.push(await timeOf(home, 'git status && npm test'));
  }
  const [withSnapshots = 0, without = 0] = harmless.values().map((times) => quantile(times, 0.5));
  report('A call that destroys nothing, against snapshots off, p50', withSnapshots / without, '×', '1');

  const wipes: number[] = [];
  for (let run = 0; run < WIPES; run++) {
    for (let at = 0; at < DIRTY; at++) writeFileSync(fileOf(cwd, at * 7), contentOf(`change ${run} of ${at}`));
    wipes.push(await timeOf(on, 'git reset --hard && git clean -fdx'));
  }
  const whole = (await api.call('snapshots', {})).filter(({ files }) => files === DIRTY);
  if (whole.length !== WIPES) throw new Error(`only ${whole.length} of ${WIPES} snapshots have all ${DIRTY} files`);
  report(`Saving ${DIRTY} dirty files in a repository of ${FILES}, p50`, quantile(wipes, 0.5), 'ms', '< 300');
  report('  the slowest', Math.max(...wipes), 'ms');
}
