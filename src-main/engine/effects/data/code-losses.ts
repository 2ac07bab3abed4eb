// Finds what a script would destroy through a database's driver or an ORM. It looks at calls, in any language, and at
// the SQL that they are handed. A statement that is only printed, compared or written to a file does not count.
import type { Loss } from './loss.ts';
import { sqlLosses } from './sql-losses.ts';
import type { DataTables } from './tables.ts';

const STRING_OR_COMMENT =
  /(?<![^\s;])(?:\/\/|#(?![{\w])).*|\/\*[^]*?(?:\*\/|$)|("""|'''|`)([^]*?)(?:\1|$)|"((?:[^"\\\n]|\\.)*)"?|'((?:[^'\\\n]|\\.)*)'?/g;
/** The code just before a string that is run as SQL. */
const TAKES_SQL = /(?:exec\w*|query\w*|\b(?:run|raw|sql|text|unsafe|statement|unprepared|none))!?\s*\(?\s*[frb]?$/i;
/** The code just after a string that is only the start of a statement. */
const GOES_ON = /^\s*(?:\+|\.\s|f?["'])/;
const MAY_DESTROY = /drop|truncate|delete|update|remove|destroy|flush|force|purge|clear/i;

export function codeLosses(code: string, { destructiveCode }: DataTables): Loss[] {
  if (!MAY_DESTROY.test(code)) return [];
  const inSql: Loss[][] = [];
  const calls = code.replace(STRING_OR_COMMENT, (whole: string, _quote, long, double, single, at: number) => {
    const text: string | undefined = long ?? double ?? single;
    if (text === undefined) return ' ';
    if (TAKES_SQL.test(code.slice(Math.max(0, at - 60), at))) {
      const rest = GOES_ON.test(code.slice(at + whole.length, at + whole.length + 40)) ? ' $rest' : '';
      inSql.push(sqlLosses(text.replace(/\\[nt]/g, ' ').replace(/[$#]?\{[^{}]*\}/g, () => '$value') + rest));
    }
    // A short name stays, since it may say which collection is meant.
    return /^[\w.*-]{1,60}$/.test(text) ? `'${text}'` : "'…'";
  });
  const inCalls = destructiveCode.flatMap(({ call, ...loss }): Loss[] => {
    if (!call.test(calls)) return [];
    const names = call.captures(calls);
    return names.length > 0 ? names.map((name) => ({ ...loss, name })) : [loss];
  });
  return [...inSql.flat(), ...inCalls];
}
