import { useContext, useEffect, useState } from 'react';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { Connection } from '../monitor/connection.ts';
import { ConnectionContext } from '../monitor/hooks.ts';

type Titles = ReadonlyMap<string, string>;

// The `rules` query is costly and titles hardly change, so the window asks once.
let known: Titles = new Map();
let asking: Promise<Titles> | undefined;

async function askTitles(connection: Connection): Promise<Titles> {
  try {
    known = new Map((await connection.call('rules', {})).map(({ rule_id, title }) => [rule_id, title]));
  } catch {
    asking = undefined;
  }
  return known;
}

const wordsOf = (ruleId: string): string => ruleId.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());

/** Names a rule by its title, or by its id in words when the rule is not known. */
export function useRuleName(): (ruleId: string) => string {
  const connection = useContext(ConnectionContext);
  const [titles, setTitles] = useState(known);
  useEffect(() => {
    if (connection) void (asking ??= askTitles(connection)).then(setTitles);
  }, [connection]);
  return (ruleId) => inertLine(titles.get(ruleId) ?? wordsOf(ruleId), 100);
}
