// The content of a file of secrets also travels in diffs, search results, edits and here-documents.
import { matchesOf } from '../../text/matches.ts';
import { valueAt } from './credentials.ts';
import type { Range } from './shapes.ts';
import { isLiteral, kindOfName, looksGenerated, looksRandom } from './values.ts';

/** A file of secrets is known by its name alone here, since it may be in another commit, container or machine. */
const SECRET_FILE =
  /(?:(?<!\bprocess|\bmeta|\bDeno|\bBun)\.env(?:rc|[._-][\w.-]{1,40})?|\.dev\.vars|\.(?:npmrc|pypirc|netrc|pgpass|tfvars|pem)|\bid_(?:rsa|dsa|ecdsa|ed25519)|\/credentials)(?![\w/]|\.\w)/g;
const TEMPLATE = /example|sample|template|tmpl|dist|defaults|schema|\.(?:[cm]?[jt]s|go|py|md)$/;

export const namesSecretFile = (text: string): boolean =>
  matchesOf(SECRET_FILE, text).some(([name]) => !TEMPLATE.test(name));

/** Prints an env file with every value cut off or replaced by a fixed word. */
const NAMES_ONLY =
  /^(?:sed(?: -[Er])? s\/=\.[*+]\$?\/=?[\w<>*[\] .-]{0,30}\/g?|cut -d ?= -f ?1) [\w./-]*\.env[\w.-]*(?: *>.*)?$/;

export const showsOnlyNames = (command: string): boolean => NAMES_ONLY.test(command.replace(/["']/g, ''));

/** Where the part about one file starts, in a diff, a patch, the output of `head`, or a search's grouped results. */
const HEADING =
  /(?:^|\\n)(?:diff --(?:git|cc) |\+\+\+ |--- (?=a\/)|\*\*\* \w+ File: |==> |File: |(?=[\w./-]{1,200}:?\r?\n *(?:\d+[:-]|Line \d)))([^\n\\]{1,400})/gm;
/** The file's name and line number that a search puts before a line. */
const SEARCH_HIT = /^(\S{1,300}?)(?::\d+:|-\d+-|:(?![\w./-]*\.env)|-(?=[A-Z_]{2,}\w*=))(.*)$/gm;
const SETTING =
  /(?:(?:^|\\n)[ \t]*(?:(?:Line |L)?\d+[:\t→-] ?)?[-+<>#]?[ \t]*(?:export )?([A-Za-z_/][\w./:-]{0,80}) ?|(?<![\w$-])[+-]?([A-Z][A-Z\d_]{1,80}))=(?!=) ?/gm;
const LONE_VALUE = /(?:^|\\n|: |\t)[-+ ]?([\w+/.~!#%^*@-]{8,4000}={0,2})(?=\r?$|\\[rn])/dgm;
const WEB_ORIGIN = /^https?:\/\/[\w.:-]+(?:\/|$)/;

export interface Setting extends Range {
  /** A value such as a region or a project's name, which is not to be hunted in other text. */
  isOrdinary: boolean;
}

/** The value of every `NAME=value`. A web address keeps its host, by which its origin is traced. */
export function findSettings(text: string, offset = 0): Setting[] {
  return matchesOf(SETTING, text).flatMap(({ 0: lead, 1: first, 2: inner, index }) => {
    const value = valueAt(text, index + lead.length, true);
    if (!value) return [];
    const kept = WEB_ORIGIN.exec(value.text)?.[0].length ?? 0;
    const rest = value.text.slice(kept);
    const isAddress = /[:@.]/.test(rest);
    const isOrdinary = isAddress || !(looksRandom(rest) || kindOfName(first ?? inner ?? ''));
    return rest === '' ? [] : [{ start: offset + value.start + kept, end: offset + value.end, isOrdinary }];
  });
}

/** Generated values that end a line and have no name, as a token helper prints them and a key file holds them. */
export function findLoneValues(text: string, offset = 0): Range[] {
  return matchesOf(LONE_VALUE, text).flatMap(({ 1: value = '', indices }) => {
    const [start, end] = indices?.[1] ?? [0, 0];
    const isFileOrCommit = /\.[a-z]{1,5}$|^[\da-f]{40}$|^[\d.v-]+$/.test(value);
    const isSecret =
      isLiteral(value) && !isFileOrCommit && (looksRandom(value) || (looksGenerated(value) && !value.includes('/')));
    return isSecret ? [{ start: offset + start, end: offset + end }] : [];
  });
}

/** The values in those parts of a text that are said to come from a file of secrets. */
export function findQuotedFiles(text: string): (Setting | Range)[] {
  if (!namesSecretFile(text)) return [];
  const valuesIn = (start: number, end: number): Range[] =>
    [findSettings, findLoneValues].flatMap((find) => find(text.slice(start, end), start));
  const headings = matchesOf(HEADING, text);
  const sections = headings.flatMap(({ 0: heading, 1: names = '', index }, at) =>
    namesSecretFile(names) ? valuesIn(index + heading.length, headings[at + 1]?.index ?? text.length) : [],
  );
  const hits = matchesOf(SEARCH_HIT, text).flatMap(({ 0: line, 1: file = '', 2: rest = '', index }) =>
    namesSecretFile(file) ? valuesIn(index + line.length - rest.length, index + line.length) : [],
  );
  return [...sections, ...hits];
}
