import { launchCmd, launchPowerShell } from '../powershell/launchers.ts';
import { programName } from '../shell/dispatch.ts';
import { type Scope, subshell } from '../shell/scope.ts';
import { type Argument, NOTHING, type Text } from '../shell/text.ts';
import { languageOf } from './language.ts';
import { applyPatch } from './patch.ts';
import { runInLanguage } from './run-script.ts';

/** Runs a program whose arguments are a language of their own. Gives nothing where the tables are to go on. */
export function runEmbedded([word, ...args]: Argument[], scope: Scope, input: Text): Text | undefined {
  const name = programName(word?.text ?? '');
  if (name === 'apply_patch' || name === 'applypatch') return applyPatch(args[0] ?? input, name, scope);
  if (name === 'cmd') return launchCmd(args, scope, input);
  if (name === 'powershell' || name === 'pwsh') return launchPowerShell(args, name, scope, input);
  const language = name.endsWith('awk') ? languageOf(name, NOTHING, scope) : undefined;
  const program = language && args.find(({ text }) => /\bsystem ?\(/.test(text));
  if (program) runInLanguage(language, program, name, subshell(scope), input);
  return undefined;
}
