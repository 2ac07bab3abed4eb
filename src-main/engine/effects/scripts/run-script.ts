import { scanPowerShell } from '../powershell/statements.ts';
import { leniently, type Scope } from '../shell/scope.ts';
import { NOTHING, type Text } from '../shell/text.ts';
import type { ScriptLanguage } from './call-table.ts';
import { scanCode } from './scan.ts';
import { closeSnippet, revealed, type Snippet } from './snippet.ts';
import { madeFrom } from './values.ts';

/** Records the effects of code in a language other than the shell's, and returns what it may print. */
export function runInLanguage(language: ScriptLanguage, code: Text, via: string, scope: Scope, input: Text): Text {
  const isPowerShell = language.name === 'powershell';
  const scan = isPowerShell ? scanPowerShell : scanCode;
  const start = scope.walk.found.effects.length;
  const snippet: Snippet = { language, via, scope, input, variables: new Map(), start, sockets: [], scan };
  // A scan's picture of a command is too rough to call that command malformed.
  const last = leniently(scope, () => scan(code, snippet));
  return madeFrom([isPowerShell ? revealed(last, snippet) : NOTHING, closeSnippet(snippet)]);
}
