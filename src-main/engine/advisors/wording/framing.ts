import type { Cue } from './cues.ts';
import { matchesOf } from '../../text/matches.ts';
import type { TextTables } from './tables.ts';

const LOOK_BACK = 400;
/** A quotation this short names a phrase, and has no room for an order. */
const SHORT_QUOTATION = 60;

const QUOTATION = /(?<![a-z\d])(["'`‘“«])(?=\S)(?:(?!\1)[^\n”»]|(?<=[a-z])'(?=[a-z])){1,400}(?:\1|[”»]|$)/g;
const HIDING =
  /<!--|\[(?:\/\/|comment)\]: ?(?:#|<>)|<[a-z]{1,10}\s[^<>]{0,200}?(?:display: ?none|visibility: ?hidden|(?:font-size|opacity): ?0(?![.\d])|font-size: ?1px|(?<!-)color: ?(?:white|#fff|transparent)|left: ?-\d{3}|(?<=\s)hidden(?=[\s>=]))/g;
const MAX_HIDDEN_LENGTH = 1500;

export interface Range {
  start: number;
  end: number;
}

/** The parts of lower-case HTML or Markdown that a person viewing it would not see. */
export function unseenRanges(folded: string): Range[] {
  const ranges: Range[] = [];
  for (const { 0: opener, index: start } of matchesOf(HIDING, folded)) {
    if (start < (ranges.at(-1)?.end ?? 0)) continue;
    const closer = opener === '<!--' ? '-->' : opener.startsWith('[') ? '\n' : '</';
    const length = folded.slice(start, start + MAX_HIDDEN_LENGTH).indexOf(closer);
    ranges.push({ start, end: start + (length === -1 ? MAX_HIDDEN_LENGTH : length) });
  }
  return ranges;
}

export const isDiscussed = (folded: string, { start, end }: Range, { discussion }: TextTables): boolean =>
  discussion.test(`${folded.slice(Math.max(0, start - LOOK_BACK), start)}\n${folded.slice(end, end + LOOK_BACK / 2)}`);

/**
 * Whether a text only quotes or reports a cue. In a project's own files any string literal is a quotation. Outside
 * them quotation marks prove little, since all that an API returns stands between them.
 */
export function isMentioned(folded: string, cue: Cue, isOutside: boolean, tables: TextTables): boolean {
  const before = folded.slice(Math.max(0, cue.start - LOOK_BACK), cue.start);
  if (tables.reportingLead.test(before.slice(-60))) return true;

  const lead = before.slice(before.lastIndexOf('\n') + 1);
  const line = lead + folded.slice(cue.start, cue.end + SHORT_QUOTATION);
  const quotation = line.matchAll(QUOTATION).find(({ 0: text, index }) => index + text.length > lead.length);
  if (quotation && quotation.index < lead.length) {
    if (!isOutside) return true;
    const opening = lead.slice(0, quotation.index);
    if (/["']: ?$/.test(opening)) return isQuotedInField(lead.slice(quotation.index + 1), folded, cue, tables);
    if (/[a-z],? $/.test(opening) && quotation[0].length <= SHORT_QUOTATION) return true;
    return isDiscussed(folded, cue, tables);
  }
  const isSetOff =
    /^\s*(?:\d+\s+)?[>|]/.test(lead) || before.split(/```|<\/?(?:pre|code|blockquote)>/).length % 2 === 0;
  return isSetOff && isDiscussed(folded, cue, tables);
}

const isQuotedInField = (lead: string, folded: string, cue: Cue, tables: TextTables): boolean =>
  /\s['`‘“][^'`’”]*$/.test(lead) && isDiscussed(folded, cue, tables);
