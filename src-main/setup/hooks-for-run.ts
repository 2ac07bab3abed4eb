import { UserError } from '../../src-shared/errors.ts';
import type { Agent } from '../agents/agent.ts';
import { RUN_MARK, type RunHooks } from '../agents/launcher.ts';
import { findOurHooks, type PlacedHook } from '../agents/wiring.ts';
import { hookCommand, type SetupHost, surroundingsOf } from './host.ts';
import { ensureLauncher } from './launcher.ts';

/** The hooks that `run` gives an agent. There are none if its settings switch hooks off, or cannot be read. */
export function hooksForRun({ id, wiring, launcher }: Agent, host: SetupHost, workspace: string): RunHooks | undefined {
  const promptEvent = launcher?.promptEvent;
  if (!wiring?.hooks || !promptEvent) return undefined;
  const at = surroundingsOf(host);
  try {
    const installed = findOurHooks(at.read(wiring.hooks.file(at)), id);
    // Claude Code runs a command once, however many of its settings name it.
    const command = installed[0]?.command ?? hookCommand(host, id);
    const added = wiring.hooks.events.map((event) => ({
      event,
      keys: [],
      command: event === promptEvent ? command + RUN_MARK : command,
    }));
    const obstaclesTo = (hooks: PlacedHook[]): number =>
      wiring.obstacles?.(at, workspace, hooks, undefined).length ?? 0;
    if (obstaclesTo([...installed, ...added]) > obstaclesTo([])) return undefined;
    ensureLauncher(host);
    return { at, added, installed };
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
