import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished, vi } from 'vitest';

export const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 40_000, interval: 100 });

/** A long-running program whose output is collected. It is ended when the current test ends. */
export function background(program, args, env) {
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const exited = once(child, 'exit').then(([code, signal]) => code ?? signal);
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(() => stop());

  /** Waits for standard output to match, and returns the match. */
  const printed = (pattern) =>
    eventually(() => {
      const [match] = pattern.exec(output.stdout) ?? [];
      if (!match) throw new Error(`${program} has not printed ${pattern}: ${JSON.stringify(output)}`);
      return match;
    });
  return { output, exited, stop, printed };
}

export const PAGE_ADDRESS = /http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{43}/;

/** Calls MonitorApi as the page at `address` does. */
export async function callPage(address, method, params = {}) {
  const { origin, hash } = new URL(address);
  const headers = { authorization: `Bearer ${hash.replace('#token=', '')}` };
  const response = await fetch(`${origin}/api/${method}`, { method: 'POST', headers, body: JSON.stringify(params) });
  return response.json();
}
