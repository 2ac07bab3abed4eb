import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { isatty } from 'node:tty';
import { AGENTS } from '../agents/registry.ts';

const AGENT_PROGRAMS = new Set(AGENTS.flatMap(({ programs }) => programs));

/** An agent that is a script has its runtime, and that runtime's options, before its own name. */
const isAgent = (commandLine: string): boolean =>
  commandLine
    .split(' ')
    .filter((word) => !word.startsWith('-'))
    .slice(0, 2)
    .some((word) => AGENT_PROGRAMS.has(path.parse(word).name));

/** Whether this command runs at a terminal, with no agent among the processes that led to it. Without `ps` it is a no. */
export function isPersonAtTerminal(): boolean {
  if (!isatty(0)) return false;
  const { status, stdout } = spawnSync('/bin/ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' });
  if (status !== 0) return false;
  const rows = stdout.matchAll(/^ *(\d+) +(\d+) (.*)$/gm);
  const processes = new Map(rows.map(([, pid, parent, line = '']) => [Number(pid), { parent: Number(parent), line }]));
  for (let each = processes.get(process.ppid); each; each = each.parent > 0 ? processes.get(each.parent) : undefined) {
    if (isAgent(each.line)) return false;
  }
  return true;
}
