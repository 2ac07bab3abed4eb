import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { parseArgs } from 'node:util';

const root = path.dirname(import.meta.dirname);
const args = process.argv.slice(2);
const say = (line: string): void => console.error(`ember-agent: ${line}`);

// How Chromium ends when it has no usable display or sandbox, and how a program ends when a library is missing.
const CRASH_SIGNALS = ['SIGTRAP', 'SIGSEGV', 'SIGABRT'];
const CANNOT_LOAD = 127;

interface Ending {
  code: number | null;
  signal: string | null;
}

async function run(program: string, programArgs: string[]): Promise<Ending> {
  // Editors built on Electron leave this set in their terminals, and it would turn the app into plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const child = spawn(program, programArgs, { stdio: 'inherit', env });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  await once(child, 'exit');
  return { code: child.exitCode, signal: child.signalCode };
}

/** Loading the `electron` package gives its binary's path, after downloading it on first use. */
function electronBinary(): string | undefined {
  try {
    const binary: unknown = createRequire(import.meta.url)('electron');
    return typeof binary === 'string' && existsSync(binary) ? binary : undefined;
  } catch {
    return undefined;
  }
}

function runHeadless(reason: string): Promise<Ending> {
  say(`${reason}, so the monitor runs without the desktop app. Open this address in a browser:`);
  // Chromium's switches mean nothing to the CLI.
  const text = { type: 'string' } as const;
  const options = { port: text, mode: text, paranoia: text, upstream: text, json: { type: 'boolean' } } as const;
  const flags = Object.entries(parseArgs({ args, options, strict: false }).values)
    .filter(([name]) => name in options)
    .map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`));
  return run(process.execPath, [path.join(root, 'bin/ember-agent.cjs'), 'ui', ...flags]);
}

async function start(): Promise<Ending> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    return runHeadless('there is no display');
  }
  const electron = electronBinary();
  if (!electron) return runHeadless("Electron's binary could not be obtained");

  const asRoot = process.getuid?.() === 0;
  if (asRoot) say("running as root, where Chromium's sandbox cannot start: using --no-sandbox.");
  const ending = await run(electron, [root, ...(asRoot ? ['--no-sandbox'] : []), ...args]);
  const crashed = ending.code === CANNOT_LOAD || CRASH_SIGNALS.includes(ending.signal ?? '');
  return crashed ? runHeadless(`Electron cannot run here (${ending.signal ?? 'a library is missing'})`) : ending;
}

process.exitCode = (await start()).code ?? 1;
