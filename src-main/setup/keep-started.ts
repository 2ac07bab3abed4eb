// With the person's leave, a hook that finds the monitor down starts it in the background.
import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { parseJson } from '../agents/json.ts';
import { addressFileOf } from '../control/address.ts';
import { OWNER_ONLY_FILE } from '../settings/data-dir.ts';
import { readText } from './files.ts';
import type { SetupHost } from './host.ts';
import { runtimeOf } from './launcher.ts';
import { type Plan, planOfFile } from './plan.ts';
import { folderVariablesOf } from './service.ts';

export const KEEP_STARTED = { agent: 'keep-started', name: 'Keeping Ember started' };
/** A monitor that cannot start, as when its port is taken, is not tried more often than this. */
const RETRY_MS = 60_000;
const SYSTEM_PATH = process.platform === 'win32' ? {} : { PATH: '/usr/local/bin:/usr/bin:/bin' };

/** The monitor's whole environment, as `init` saw it. A hook's own may come from a project. */
const leaveSchema = z.object({ home: z.string(), variables: z.record(z.string(), z.string()) });

const leaveFileOf = (dataDir: string): string => path.join(dataDir, 'keep-started.json');
const attemptFileOf = (dataDir: string): string => path.join(dataDir, 'monitor.starting');
const quitFileOf = (dataDir: string): string => path.join(dataDir, 'monitor.quit');
const ageOf = (file: string): number => Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity);

export const isKeptStarted = (dataDir: string): boolean => existsSync(leaveFileOf(dataDir));

export function planKeepStarted(host: SetupHost): Plan {
  const file = leaveFileOf(host.dataDir);
  const leave = { home: host.home, variables: Object.fromEntries(folderVariablesOf(host)) };
  const plan = planOfFile(KEEP_STARTED, file, readText(file), `${JSON.stringify(leave, null, 2)}\n`);
  return { ...plan, launches: host };
}

/** Empty when Ember is not kept started. */
export function planKeepStartedRemoval({ dataDir }: SetupHost): Plan[] {
  const file = leaveFileOf(dataDir);
  return isKeptStarted(dataDir) ? [planOfFile(KEEP_STARTED, file, readText(file), null)] : [];
}

/** A shutdown ends the monitor just as the person does, so a quit counts only until the machine restarts. */
export const wasQuit = (dataDir: string): boolean => ageOf(quitFileOf(dataDir)) < uptime() * 1000;

/** Keeps hooks from starting the monitor, and ends one that runs in the background. */
export function noteQuit(dataDir: string): void {
  writeFileSync(quitFileOf(dataDir), '', { mode: OWNER_ONLY_FILE });
}

/** For a monitor that is ending at the person's wish. A full disk must not keep it from that. */
export function noteQuitIfKeptStarted(dataDir: string): void {
  try {
    if (isKeptStarted(dataDir)) noteQuit(dataDir);
  } catch {
    // At worst, the next hook starts it again.
  }
}

/** Lets the next hook that finds the monitor down start it. */
export function allowNextStart(dataDir: string): void {
  for (const file of [quitFileOf(dataDir), attemptFileOf(dataDir)]) rmSync(file, { force: true });
}

/** The monitor outlives this process, and has none of its pipes, its variables or its folder. */
export function startInBackground(dataDir: string): ChildProcess {
  const { home, variables } = leaveSchema.parse(parseJson(readText(leaveFileOf(dataDir)) ?? ''));
  const { node, program } = runtimeOf({});
  const env = { ...SYSTEM_PATH, ...variables, HOME: home, USERPROFILE: home, EMBER_HOME: path.dirname(dataDir) };
  const options = { env, cwd: home, detached: true, stdio: 'ignore', windowsHide: true } as const;
  const child = spawn(node, [program, 'daemon', '--background'], options).on('error', () => {});
  child.unref();
  return child;
}

/** For a hook that got no answer. Of several at once, the one that creates the attempt's file starts the monitor. */
export function startIfWanted(dataDir: string): void {
  const attempt = attemptFileOf(dataDir);
  try {
    if (!isKeptStarted(dataDir) || wasQuit(dataDir)) return;
    const hasStartedMeanwhile = ageOf(addressFileOf(dataDir)) < process.uptime() * 1000;
    if (hasStartedMeanwhile) return;
    if (existsSync(attempt) && Math.abs(ageOf(attempt)) > RETRY_MS) rmSync(attempt);
    writeFileSync(attempt, '', { flag: 'wx', mode: OWNER_ONLY_FILE });
    startInBackground(dataDir);
  } catch {
    // Another hook was first, or the folder cannot be written. Either way the verdict stands.
  }
}
