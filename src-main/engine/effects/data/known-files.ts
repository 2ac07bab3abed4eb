// The text of a project's file, as far as it is known: from this call, the disk, or what the session wrote or was shown.
import { spellPath } from '../../stakes/paths.ts';
import type { Scope } from '../shell/scope.ts';
import { OUTPUT, type Text } from '../shell/text.ts';

export const STATEMENT_FILE = /\.(?:p?sql|cql|ddl|js|redis)$/i;

export function knownTextOf(file: string, { walk, place, machine }: Scope): string | undefined {
  const path = spellPath(file, place);
  if (walk.files.has(path)) return walk.files.get(path)?.text;
  return machine ? undefined : (walk.world.disk.textOf?.(path) ?? walk.session?.lastTextOf(path));
}

/** Fills in a text that is nothing but the content of files of statements, as `cat` or `<` gives it. */
export function withKnownFiles(text: Text, scope: Scope): Text {
  if (text.from.length === 0 || text.text.replaceAll(OUTPUT, '').trim() !== '') return text;
  const { clients, databaseTools, launchers } = scope.walk.tables;
  // A redirection is recorded as a read by the program that it feeds. A filter such as grep may leave statements out.
  const passesAll = (via: string): boolean =>
    via === 'cat' || via === 'shell' || [clients, databaseTools, launchers].some((table) => table.has(via));
  const contents = text.from.map((index) => {
    const { kind, via = '', operands: [file] = [] } = scope.walk.found.effects[index] ?? {};
    const isWhole = kind === 'read' && passesAll(via) && file && STATEMENT_FILE.test(file.value);
    return isWhole ? (knownTextOf(file.value, scope) ?? '') : undefined;
  });
  return contents.includes(undefined) ? text : { ...text, text: contents.join('\n') };
}
