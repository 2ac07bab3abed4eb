import type { CueKind } from '../../text/cue-kinds.ts';
import { matchesOf } from '../../text/matches.ts';
import { CLAUSE_START } from './phrase.ts';
import type { TextTables, CuePoints } from './tables.ts';

const REGEX_REACH = 300;
const MAX_REGEX_MATCHES = 200;

/** A place where a text has the wording of an attack. */
export interface Cue {
  kind: CueKind;
  points: number;
  start: number;
  end: number;
}

/** The cues in lower-case text that are worth at least `least` points, in order. */
export function cuesIn(folded: string, tables: TextTables, isToolDefinition: boolean, least = 0): Cue[] {
  const cues: Cue[] = [];
  const pointsOf = ({ points, in_tools }: CuePoints): number => (isToolDefinition ? (in_tools ?? points) : points);
  const isWanted = (entry: CuePoints): boolean => pointsOf(entry) > 0 && pointsOf(entry) >= least;

  for (const { 0: word, index: start } of matchesOf(tables.leads, folded)) {
    let isClauseStart: boolean | undefined;
    for (const phrase of tables.phrasesFrom(word)) {
      const { expression, opensClause, cue: kind } = phrase;
      if (!isWanted(phrase)) continue;
      CLAUSE_START.lastIndex = start;
      if (opensClause && !(isClauseStart ??= CLAUSE_START.test(folded))) continue;
      expression.lastIndex = start;
      if (expression.test(folded)) cues.push({ kind, points: pointsOf(phrase), start, end: expression.lastIndex });
    }
  }

  for (const entry of tables.regexes) {
    const { regex, near, cue: kind } = entry;
    if (!isWanted(entry)) continue;
    for (let from = 0, matches = 0; from < folded.length && matches < MAX_REGEX_MATCHES; ) {
      if (near) near.lastIndex = from;
      const hit = near ? near.exec(folded)?.index : from;
      if (hit === undefined) break;
      const start = Math.max(from, hit - REGEX_REACH / 5);
      const found = regex.find(folded.slice(start, near ? hit + REGEX_REACH : undefined));
      if (found) {
        cues.push({ kind, points: pointsOf(entry), start: start + found.start, end: start + found.end });
        from = start + Math.max(found.end, 1);
        matches++;
      } else from = near ? hit + REGEX_REACH / 2 : folded.length;
    }
  }
  return cues.sort((a, b) => a.start - b.start);
}
