import { readPowerShell } from '../powershell/statements.ts';
import { leniently, markUnreadable, type Scope, spend } from '../shell/scope.ts';
import { NOTHING, type Text } from '../shell/text.ts';
import type { LanguageName, ScriptLanguage } from './call-table.ts';
import { readJavaScript } from './javascript/effects.ts';
import { readPython } from './python.ts';
import { scanRoughly } from './rough-scan.ts';
import { closeSnippet, withEnvironmentRead, type Snippet } from './snippet.ts';
import { madeFrom, type Value } from './values.ts';

/** The languages that have a grammar. */
const READERS: Partial<Record<LanguageName, { title: string; read: Snippet['read'] }>> = {
  python: { title: 'Python', read: readPython },
  javascript: { title: 'JavaScript', read: readJavaScript },
  powershell: { title: 'PowerShell', read: readPowerShell },
};

function read(code: Text, snippet: Snippet): Value {
  spend(snippet.scope, 'parsedText', code.text.length);
  spend(snippet.scope, 'depth', 1);
  const withoutMark = { ...code, text: code.text.replace(/^\uFEFF/, '') };
  const value = (READERS[snippet.language.name]?.read ?? scanRoughly)(withoutMark, snippet);
  spend(snippet.scope, 'depth', -1);
  return value;
}

/** Records the effects of code in a language other than the shell's, and returns what it may print. */
export function runInLanguage(language: ScriptLanguage, code: Text, via: string, scope: Scope, input: Text): Text {
  const start = scope.walk.found.effects.length;
  const snippet: Snippet = { language, via, scope, input, variables: new Map(), start, sockets: [], read };
  // A command that a script puts together is known only in part, so it is not called malformed.
  const last = leniently(scope, () => read(code, snippet));
  if (snippet.hasSyntaxError)
    markUnreadable(scope, 'malformed', `the code is not valid ${READERS[language.name]?.title}`);
  return madeFrom([
    language.name === 'powershell' ? withEnvironmentRead(last, snippet) : NOTHING,
    closeSnippet(snippet),
  ]);
}
