import { launchCmd, launchPowerShell } from '../powershell/launchers.ts';
import { programName } from '../shell/dispatch.ts';
import type { Scope } from '../shell/scope.ts';
import type { Argument, Text } from '../shell/text.ts';
import { applyPatch } from './patch.ts';

/** Runs a program whose arguments are a language of their own. Returns undefined for any other program. */
export function runEmbedded([word, ...args]: Argument[], scope: Scope, input: Text): Text | undefined {
  const name = programName(word?.text ?? '');
  if (name === 'apply_patch' || name === 'applypatch') return applyPatch(args[0] ?? input, name, scope);
  if (name === 'cmd') return launchCmd(args, scope, input);
  if (name === 'powershell' || name === 'pwsh') return launchPowerShell(args, name, scope, input);
  return undefined;
}
