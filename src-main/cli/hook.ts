import type { Command } from 'commander';
import { runHook } from './run-hook.ts';

/** The launcher sends a real hook to `hook-main.ts` instead, which starts faster. */
export function registerHook(program: Command): void {
  program
    .command('hook')
    .description("answer an agent's hook: its JSON on stdin, the answer on stdout")
    .argument('<agent>', 'claude-code, codex, gemini or cursor (untested: written from its documentation)')
    .action(async (agent: string) => {
      process.exitCode = await runHook(agent);
    });
}
