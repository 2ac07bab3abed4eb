// Finds the statements of SQL that destroy data wholesale. What stands in a string, a comment, a plain EXPLAIN, the body
// of a new function or a transaction that is rolled back destroys nothing.
import type { Loss } from './loss.ts';
import { readingsOf, splitAt, type Token } from './sql-syntax.ts';

const MAX_NESTED_CODE = 3;
const MAY_DESTROY = /drop|truncate|delete|update/i;
const VERB = /^(?:drop|truncate|delete|update|alter|select|insert)$/;
const ONLY_DESCRIBES = /^(?:create|grant|revoke|comment|merge|show|describe|prepare|help)$/;
/** These take code in a string. */
const RUNS_STRINGS = /^(?:do|execute|exec|gexec)$/;
const MODIFIER = /^(?:if|not|exists|only|table|from|ignore|low_priority|quick|column|unlogged|temp|temporary)$/;
/** After ALTER TABLE … DROP, these name something other than a column. */
const HOLDS_NO_DATA =
  /^(?:constraint|index|key|primary|foreign|check|default|not|identity|expression|trigger|projection)$/;
const ENDS_CONDITION = /^(?:returning|order|option|settings|end|commit)$/;

const isName = ({ is }: Token): boolean => /^[\p{L}\d_"$#@%]/u.test(is);
const has = (tokens: Token[], word: RegExp): boolean => tokens.some(({ is }) => word.test(is));
const nameIn = (tokens: Token[]): string | undefined => {
  const token = tokens.find(({ is }) => !MODIFIER.test(is));
  return token && isName(token) && !/[$%]/.test(token.text) ? token.text : undefined;
};

function comparesTrue(left: Token, sign: string, right: Token): boolean {
  if (left.is === right.is && left.text === right.text && !left.inner) return /^[<>=]?=$/.test(sign);
  const [a, b] = [Number(left.is), Number(right.is)];
  if (!Number.isNaN(a + b)) return sign.includes(a < b ? '<' : '>') || sign === '!=';
  if (/^i?like$/.test(sign)) return right.text === '%';
  return left.is === 'id' && b === 0 && /^(?:>=?|<>|!=)$/.test(sign);
}

function isAlwaysTrue(condition: Token[]): boolean {
  const holds = (term: Token[]): boolean => {
    const [first, sign, last] = term;
    if (first?.inner && !sign) return isAlwaysTrue(first.inner);
    if (first && sign && last && term.length === 3) return comparesTrue(first, sign.is, last);
    return term.length <= 4 && /^(?:true|[1-9]\d*|not false|id is not null)$/.test(term.map(({ is }) => is).join(' '));
  };
  return splitAt(condition, 'or').some((choice) => splitAt(choice, 'and').every(holds));
}

/** `clause` is what follows DELETE or UPDATE. */
function takesEveryRow(clause: Token[]): boolean {
  if (has(clause, /^(?:limit|top|join)$/)) return false;
  const where = clause.findIndex(({ is }) => is === 'where');
  // A variable after the table's name may hold the condition.
  if (where < 0) return clause.length <= 2 || clause.at(-2)?.is === '=' || !clause.at(-1)?.is.startsWith('$');
  const end = clause.findIndex(({ is }, at) => at > where && ENDS_CONDITION.test(is));
  return isAlwaysTrue(clause.slice(where + 1, end < 0 ? undefined : end));
}

function lossesOfDrop([what, ...rest]: Token[], isAltering: boolean): Loss[] {
  const kind = what?.is ?? '';
  const each = (loss: Loss): Loss[] => splitAt(rest, ',').map((item) => ({ ...loss, name: nameIn(item) }));
  if (isAltering) {
    if (!what || HOLDS_NO_DATA.test(kind)) return [];
    if (kind === 'partition') return [{ class: 'drops_table', kind, name: nameIn(rest) }];
    return [{ class: 'drops_column', kind: 'column', name: nameIn([what, ...rest]) }];
  }
  if (kind === 'table') return each({ class: 'drops_table', kind });
  if (kind === 'schema') return each({ class: 'drops_data', kind });
  if (kind === 'owned') return [{ class: 'drops_data', kind: 'tables of a role' }];
  return kind === 'database' || kind === 'keyspace' ? each({ class: 'drops_data', kind: 'database' }) : [];
}

/** Verbs are looked for anywhere, since they may follow WITH, IF or BEGIN. */
function lossesAmong(tokens: Token[]): Loss[] {
  const starts = tokens.flatMap(({ is }, at) => (VERB.test(is) && !tokens[at + 1]?.inner ? at : []));
  const isAltering = tokens.some(({ is }, at) => is === 'alter' && tokens[at + 1]?.is === 'table');
  const own = starts.flatMap((start, index): Loss[] => {
    const verb = tokens[start]?.is;
    const clause = tokens.slice(start + 1, starts[index + 1]);
    // As in ON DELETE SET NULL, FOR UPDATE and ON CONFLICT DO UPDATE.
    if (!clause[0] || /^(?:on|for|do|key)$/.test(tokens[start - 1]?.is ?? '')) return [];
    if (verb === 'drop') return lossesOfDrop(clause, isAltering && clause[0].is !== 'table');
    if (verb === 'truncate' && isName(clause[0]) && tokens[0]?.is !== 'select') {
      return splitAt(clause, ',').map((item) => ({ class: 'drops_table', kind: 'table', name: nameIn(item) }));
    }
    const deletes = verb === 'delete' && (clause[0].is === 'from' || clause.length === 1 || clause[1]?.is === 'where');
    if (!(deletes || (verb === 'update' && has(clause, /^set$/))) || !takesEveryRow(clause)) return [];
    return [{ class: deletes ? 'drops_table' : 'overwrites_rows', kind: 'table', name: nameIn(clause) }];
  });
  return [...own, ...tokens.flatMap(({ inner }) => (inner ? lossesAmong(inner) : []))];
}

const stringsIn = (tokens: Token[]): string[] =>
  tokens.flatMap(({ is, text, inner }) => (inner ? stringsIn(inner) : is === "'" ? text : []));

function lossesOfScript(statements: Token[][], undoesDrops: boolean, depth: number): Loss[] {
  const losses: Loss[] = [];
  /** Tables that hold nothing older than the script, and tables whose new column the script may fill. */
  const [created, widened] = [new Set<string | undefined>(), new Set<string | undefined>()];
  let transactionStart: number | undefined;
  let isInRoutine = false;
  for (const tokens of statements) {
    const [first = '', second = ''] = tokens.slice(0, 2).map(({ is }) => is);
    if (isInRoutine || (first === 'create' && has(tokens, /^begin$/))) {
      isInRoutine = tokens.at(-1)?.is !== 'end' && (first !== 'end' || /^(?:if|loop|while|case)$/.test(second));
      continue;
    }
    if (/^(?:begin|start)$/.test(first) && /^(?:|tran|transaction|work)$/.test(second))
      transactionStart ??= losses.length;
    if (first === 'commit' || first === 'end') transactionStart = undefined;
    if (first === 'rollback' && !has(tokens, /^to$/)) {
      if (undoesDrops) losses.length = transactionStart ?? losses.length;
      transactionStart = undefined;
    }
    const head = tokens.slice(0, 3);
    const makesTable = first === 'create' && has(head, /^table$/) && !has(tokens, /^exists$/);
    if (makesTable) created.add(nameIn(tokens.slice(1)) ?? '');
    if (first === 'alter' && has(tokens, /^add$/)) widened.add(nameIn(tokens.slice(1)) ?? '');
    const onlyExplains = first === 'explain' && !has([...head, ...(tokens[1]?.inner ?? [])], /^analy[sz]e$/);
    if (onlyExplains || ONLY_DESCRIBES.test(first)) continue;

    const code = depth < MAX_NESTED_CODE && has(tokens, RUNS_STRINGS) && first !== 'insert' ? stringsIn(tokens) : [];
    // A string that is run often ends where a name is about to be joined on.
    const nested = code.flatMap((text) =>
      sqlLosses(text.replace(/(?:table|exists|from|truncate) $/i, '$& %s'), true, depth + 1),
    );
    for (const loss of [...lossesAmong(tokens), ...nested]) {
      const isNew = loss.kind === 'table' && created.has(loss.name);
      if (!isNew && !(loss.class === 'overwrites_rows' && widened.has(loss.name))) losses.push(loss);
    }
  }
  return losses;
}

/** `undoesDrops` is false for a database in which a rollback does not bring a dropped table back. */
export function sqlLosses(sql: string, undoesDrops = false, depth = 0): Loss[] {
  if (!MAY_DESTROY.test(sql)) return [];
  const hasOnlyRows = !/drop|truncate|alter/i.test(sql);
  return readingsOf(sql).flatMap((statements) => lossesOfScript(statements, undoesDrops || hasOnlyRows, depth));
}
