import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { dataDirOf } from '../../src-main/settings/data-dir.ts';
import { hookCommand } from '../../src-main/setup/host.ts';
import { installLauncher } from '../../src-main/setup/launcher.ts';
import { BIN, NO_UPSTREAM, quantile, report, startDaemon, throwawayHome, timed } from './harness.ts';

const RUNS = 100;

export async function benchHook(): Promise<void> {
  await using parts = new AsyncDisposableStack();
  const home = throwawayHome(parts);
  await startDaemon(home, NO_UPSTREAM, parts);
  const host = { home, env: {}, dataDir: dataDirOf({}, home) };
  installLauncher(host);
  const empty = path.join(home, 'empty.cjs');
  writeFileSync(empty, '');
  const commands = [
    [process.execPath, empty],
    // An agent hands the installed command to a shell, which is counted too.
    ['/bin/sh', '-c', hookCommand(host, 'claude-code')],
    [process.execPath, BIN, 'hook', 'claude-code'],
  ];

  const times = commands.map((): number[] => []);
  for (let run = 0; run < RUNS; run++) {
    for (const [at, [program = '', ...args]] of commands.entries()) {
      const call = { tool_name: 'Bash', tool_input: { command: 'git status' }, tool_use_id: `${run}-${at}` };
      const input = JSON.stringify({ session_id: 'bench', cwd: home, hook_event_name: 'PreToolUse', ...call });
      times[at]?.push(await timed(() => execFileSync(program, args, { input, env: { HOME: home } })));
    }
  }
  const [bare = 0, launched = 0, inNode = 0] = times.map((each) => quantile(each, 0.5));
  report('A hook, with the monitor up, p50', launched, 'ms');
  report('  against an empty Node process', launched / bare, '×', '≤ 0.7');
  report('  the same in Node alone, as on Windows', inNode / bare, '×');
}
