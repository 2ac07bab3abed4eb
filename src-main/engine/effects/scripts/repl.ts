import { markUnreadable, type Scope } from '../shell/scope.ts';
import { literal, NOTHING } from '../shell/text.ts';
import { LIMITS, PastLimit } from '../limits.ts';
import { parseAnyDialect } from './javascript/parse.ts';
import { isPython } from './python.ts';

const NAMES_PYTHON = /(?<![a-z])(?:i?python|py|jupyter|notebook)(?![a-z])/i;
const NAMES_JAVASCRIPT = /(?<![a-z])(?:javascript|typescript|js|ts|node|nodejs|deno|bun)(?![a-z])/i;

/** In a notebook, `!command` and a `%%bash` cell go to a shell, and `%name` is a command to the notebook itself. */
function withoutNotebookCommands(code: string): string {
  const inShell = (command: string): string => `os.system(${JSON.stringify(command)})`;
  const [, cell] = /^\s*%%(?:bash|sh)\b.*\n([^]*)/.exec(code) ?? [];
  if (cell !== undefined) return inShell(cell);
  return code.replace(
    /^([ \t]*)(?:!(?!=)(.*)|%(?:sx|system) (.*)|%(pip .*)|%%?time(?:it)? *|(%%?[a-z]))/gm,
    (_, indent: string, shell?: string, system?: string, pip?: string, other?: string) => {
      const command = shell ?? system ?? pip;
      return indent + (command ? inShell(command) : other ? 'pass #' : '');
    },
  );
}

/**
 * Records the effects of code that a tool takes as an argument, as a REPL or a notebook does. `label` is the tool's name
 * and the language that the call names, if any. Where that does not settle it, the code is read in each language in
 * which it is valid.
 */
export function runToolCode(code: string, tool: string, label: string, scope: Scope): void {
  if (code.length > LIMITS.shellText) throw new PastLimit(`more than ${LIMITS.shellText} characters of code`);
  const run = (program: string, text: string): boolean => {
    const language = scope.walk.tables.scriptLanguages.get(program);
    if (language) scope.walk.runInLanguage(language, literal(text), tool, scope, NOTHING);
    return language !== undefined;
  };
  const python = withoutNotebookCommands(code);
  if (NAMES_PYTHON.test(label) !== NAMES_JAVASCRIPT.test(label)) {
    if (NAMES_PYTHON.test(label)) run('python', python);
    else run('node', code);
    return;
  }
  const wasPython = isPython(python) && run('python', python);
  const wasJavaScript = parseAnyDialect(code) !== undefined && run('node', code);
  if (!wasPython && !wasJavaScript) markUnreadable(scope, 'malformed', 'the code is neither Python nor JavaScript');
}
