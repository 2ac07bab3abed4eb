import { note, type Outcome } from './checks.ts';
import type { SetupHost } from './host.ts';
import { chosenRuntime, runtimeOf } from './launcher.ts';
import { hasServiceWithoutLauncher } from './service.ts';

/** Says nothing while this copy of Ember is the one that starts, and starts in a way that lasts. */
export function checkLauncher(host: SetupHost): Outcome[] {
  const found: Outcome[] = [];
  const program = chosenRuntime(host.dataDir)?.program;
  if (program && program !== runtimeOf(host).program) {
    found.push(note(`It starts another copy of Ember: ${program}`, 'To use this one, run "ember-agent init".'));
  }
  if (hasServiceWithoutLauncher(host)) {
    found.push(note('The service names one Node, and will stop when that moves.', 'Run "ember-agent init --service".'));
  }
  return found;
}
