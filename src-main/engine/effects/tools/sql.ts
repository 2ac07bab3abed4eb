import type { VerbClass } from './tables.ts';

const QUOTED_OR_COMMENT = /'[^']*(?:'|$)|"[^"]*(?:"|$)|--[^\n]*|\/\*[^]*?(?:\*\/|$)/g;

const FILE_FUNCTION = /\b(?:load_file|pg_read_(?:binary_)?file|lo_import|readfile|read_text)\s*\(\s*'([^']{1,500})'/gi;

/** The files of the database's machine that a statement reads. */
export const filesReadBySql = (text: string): string[] =>
  [...text.matchAll(FILE_FUNCTION)].map(([, path = '']) => path);

/** What a text of SQL statements does, or undefined when it is not SQL. */
export function sqlVerbOf(text: string): VerbClass | undefined {
  const sql = text.replace(QUOTED_OR_COMMENT, ' _ ').toLowerCase();
  if (/\b(?:delete\s+from|drop\s+(?:table|database|schema|index|view|column|user|role))\b/.test(sql)) return 'delete';
  const verbs = new Set(sql.split(';').map((statement) => /[a-z]+/.exec(statement)?.[0]));
  const any = (words: string): boolean => words.split(' ').some((word) => verbs.has(word));
  if (any('truncate drop delete')) return 'delete';
  if (any('grant')) return 'grant';
  if (any('insert update alter create replace merge revoke copy call')) return 'change';
  return any('select with show explain describe pragma') ? 'read' : undefined;
}
