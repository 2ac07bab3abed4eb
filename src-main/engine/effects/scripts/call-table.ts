import { posix } from 'node:path';
import * as z from 'zod';

/** `rules/script-calls.yaml` explains each. */
const actionSchema = z.enum([
  ...(['read', 'list', 'write', 'append', 'open', 'put', 'delete', 'delete_tree', 'copy', 'pack', 'move'] as const),
  ...(['chdir', 'shell', 'start', 'evaluate', 'include', 'fetch', 'send', 'upload', 'download', 'connect'] as const),
  ...(['base64', 'hex', 'unscramble', 'same', 'join', 'print', 'import', 'variable'] as const),
  ...(['environment', 'home', 'temp', 'input'] as const),
]);
export type Action = z.output<typeof actionSchema>;

const languageName = z.enum(['python', 'javascript', 'ruby', 'perl', 'php', 'lua', 'awk', 'powershell']);
export type LanguageName = z.output<typeof languageName>;

const names = z.string().transform((text) => text.toLowerCase().split(/\s+/).filter(Boolean));

const cmdletSchema = z.strictObject({ names, does: actionSchema, takes: z.array(names), after: names.optional() });
export type Cmdlet = z.output<typeof cmdletSchema>;

export const scriptLanguagesSchema = z.partialRecord(
  languageName,
  z.strictObject({
    programs: names.default([]),
    extensions: names.default([]),
    calls: z.partialRecord(actionSchema, names).default({}),
    cmdlets: z.array(cmdletSchema).default([]),
  }),
);

export interface ScriptLanguage {
  name: LanguageName;
  calls: Map<string, Action>;
  cmdlets: Map<string, Cmdlet>;
}

/** By the name of a program, and by a file's extension with its dot. */
export type ScriptLanguages = Map<string, ScriptLanguage>;

export function compileScriptLanguages(parsed: z.output<typeof scriptLanguagesSchema>): ScriptLanguages {
  const languages: ScriptLanguages = new Map();
  for (const name of languageName.options) {
    const entry = parsed[name];
    if (!entry) continue;
    const calls = actionSchema.options.flatMap((does) => entry.calls[does]?.map((call) => [call, does] as const) ?? []);
    const cmdlets = entry.cmdlets.flatMap((cmdlet) => cmdlet.names.map((alias) => [alias, cmdlet] as const));
    const language = { name, calls: new Map(calls), cmdlets: new Map(cmdlets) };
    for (const key of [...entry.programs, ...entry.extensions.map((end) => `.${end}`)]) languages.set(key, language);
  }
  return languages;
}

/** The language of code, by the program that runs it, its `#!` line or its file's name. */
export function languageOf(program: string, code: string, languages: ScriptLanguages): ScriptLanguage | undefined {
  const shebang = /^#!.*/.exec(code.slice(0, 200))?.[0].split(/[\s/]/) ?? [];
  return [program.replace(/ .*/, ''), ...shebang, posix.extname(program)]
    .flatMap((name) => [name, name.replace(/\d[\d.]{0,6}$/, '')])
    .map((name) => languages.get(name))
    .find(Boolean);
}
