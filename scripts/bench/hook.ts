import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PACKAGE_ROOT } from '../../src-main/settings/package-root.ts';
import { BIN, NO_UPSTREAM, quantile, report, startDaemon, throwawayHome, timed } from './harness.ts';

const RUNS = 100;
const PACKAGED = path.join(PACKAGE_ROOT, 'release/linux-unpacked/resources/cli');

export async function benchHook(): Promise<void> {
  await using parts = new AsyncDisposableStack();
  const home = throwawayHome(parts);
  await startDaemon(home, NO_UPSTREAM, parts);
  const empty = path.join(home, 'empty.cjs');
  writeFileSync(empty, '');
  const hook = ['hook', 'claude-code'];
  const commands = [
    [process.execPath, empty],
    [process.execPath, BIN, ...hook],
  ];
  if (existsSync(PACKAGED))
    commands.push([path.join(PACKAGED, 'node'), path.join(PACKAGED, 'bin/ember-agent.cjs'), ...hook]);

  const times = commands.map((): number[] => []);
  for (let run = 0; run < RUNS; run++) {
    for (const [at, [program = '', ...args]] of commands.entries()) {
      const call = { tool_name: 'Bash', tool_input: { command: 'git status' }, tool_use_id: `${run}-${at}` };
      const input = JSON.stringify({ session_id: 'bench', cwd: home, hook_event_name: 'PreToolUse', ...call });
      times[at]?.push(await timed(() => execFileSync(program, args, { input, env: { HOME: home } })));
    }
  }
  const [bare = 0, own = 0, packaged] = times.map((each) => quantile(each, 0.5));
  report('A hook, with the monitor up, p50', own, 'ms');
  report('  against an empty Node process', own / bare, '×', '≤ 1.4');
  if (packaged) report("  the packaged app's", packaged / bare, '×');
}
