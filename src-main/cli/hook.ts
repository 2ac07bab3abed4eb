import type { Command } from 'commander';
import { AGENTS } from '../agents/registry.ts';
import { runHook } from './run-hook.ts';

const NAMES = AGENTS.filter(({ hooks }) => hooks).map(({ id, isUntested }) =>
  isUntested ? `${id} (untested: written from its documentation)` : id,
);

/** The launcher sends a real hook to `hook-main.ts` instead, which starts faster. */
export function registerHook(program: Command): void {
  program
    .command('hook')
    .description("answer an agent's hook: its JSON on stdin, the answer on stdout")
    .argument('<agent>', NAMES.join(', '))
    .action(async (agent: string) => {
      process.exitCode = await runHook(agent);
    });
}
