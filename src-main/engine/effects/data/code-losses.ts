// Finds what a script would destroy through a database's driver or an ORM. It looks at calls, in any language, and at
// the SQL that they are handed. A statement that is only printed, compared or written to a file does not count.
import type { Loss } from './loss.ts';
import { sqlLosses } from './sql-losses.ts';
import type { DataTables } from './tables.ts';

const STRING_OR_COMMENT =
  /(?<![^\s;])(?:\/\/|#(?![{\w])).*|\/\*[^]*?(?:\*\/|$)|("""|'''|`)([^]*?)(?:\1|$)|"((?:[^"\\\n]|\\.)*)"?|'((?:[^'\\\n]|\\.)*)'?/g;
/** The code just before a string that is run as SQL. */
const TAKES_SQL = /(?:exec\w*|query\w*|\b(?:run|raw|sql|text|unsafe|statement|unprepared|none))!?\s*\(?\s*[frb]?$/i;
const RUNS_VARIABLE = /\b(?:exec\w{0,12}|query|raw|text)\(\s*\$?(\w+)\s*[,)]/gi;
const ASSIGNED_TO = /(\w+) ?= ?f?$/;
/** The code just after a string that is only the start of a statement. */
const GOES_ON = /^\s*(?:\+|\.\s|f?["'])/;

export function codeLosses(code: string, { destructiveCode }: DataTables): Loss[] {
  const runVariables = new Set([...code.matchAll(RUNS_VARIABLE)].map(([, name]) => name));
  // A statement that is added to may get its condition later.
  for (const [, name] of code.matchAll(/\b(\w{1,60}) ?[+.]=/g)) runVariables.delete(name);
  const inSql: Loss[][] = [];
  const calls = code.replace(STRING_OR_COMMENT, (whole: string, _quote, long, double, single, at: number) => {
    const text: string | undefined = long ?? double ?? single;
    if (text === undefined) return ' ';
    const before = code.slice(Math.max(0, at - 60), at);
    if (TAKES_SQL.test(before) || runVariables.has(ASSIGNED_TO.exec(before)?.[1] ?? '')) {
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
