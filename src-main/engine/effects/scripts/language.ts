import { posix } from 'node:path';
import type { Scope } from '../shell/scope.ts';
import type { Text } from '../shell/text.ts';
import type { ScriptLanguage } from './call-table.ts';

/** The language of code, by the program that runs it, its `#!` line or its file's name. */
export function languageOf(program: string, code: Text, { walk }: Scope): ScriptLanguage | undefined {
  const shebang = /^#!.*/.exec(code.text.slice(0, 200))?.[0].split(/[\s/]/) ?? [];
  return [program, ...shebang, posix.extname(program)]
    .flatMap((name) => [name, name.replace(/\d[\d.]{0,6}$/, '')])
    .map((name) => walk.tables.scriptLanguages.get(name))
    .find(Boolean);
}
