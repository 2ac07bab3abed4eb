import { findCredentials, HINTS_AT_SECRET } from './credentials.ts';
import { type Fingerprinter, SecretMemory } from './fingerprints.ts';
import { findLoneValues, findQuotedFiles, findSettings } from './secret-files.ts';
import { findShapedSecrets, isSecretName, type Range } from './shapes.ts';
import { isDistinctive, isLiteral, MASK } from './values.ts';

export { MASK } from './values.ts';

const MAX_SPELLINGS = 256;
const MAX_DEPTH = 66;
const MAX_PRINTS_PER_EVENT = 512;
/** A setting's name is looked for this far into its line. */
const MAX_LEAD = 300;

/** A line of a settings file, with the line number or file name that a reading tool puts before it. */
const SETTING =
  /^(\s*(?:\S{1,200}?[:\t→]\s*){0,2}?(?:export\s+)?["']?([A-Za-z_][\w.-]{0,80})["']?\s*[=:]\s*)(?![=/]{2}|=?$)(.*)$/;
const SECRET_SETTING = /key|token|secret|pass|pwd|credential|auth|salt|seed|signature/i;
const RANDOM_TOKEN = /(?<![\w+/-])(?=[A-Za-z_+/-]{0,40}\d)(?=[\d_+/-]{0,40}[A-Za-z])[\w+/-]{16,}/g;
const NOT_A_SECRET = /^(?:[a-z]+:\/\/|[~.]?\/|\$|<)|^[a-z_.-]+$|\s/;
/** A project's host name may look generated, and is no secret. */
const WEB_ORIGIN = /^https?:\/\/[\w.-]+(?:\/|$)/;
/** Paths and hyphenated names mix letters and digits too, but only in short runs. */
const LONG_RUN = /[A-Za-z0-9]{12}/;

/** A piece of a secret that is a plain word would be found in ordinary text. */
const PLAIN_WORD = /^[\W_]?[A-Za-z][a-z]*[\W_]?$/;
/** Fields that hold what an agent or a tool wrote, at any depth. */
const FREE_TEXT = /^(?:input|text)$/;
/**
 * Outside free text, ids and the engine's own words are never masked as copies of a secret. Otherwise an attacker could
 * plant a "secret" such as `whole_home`, and masking would erase that class from the facts before any rule saw it.
 */
const OWN_FIELD = /(?:^|_)id$|^(?:tool|source|made_by|digest)$/;
const OWN_WORD = /^[a-z_]*$/;
/** Too short for a token, and with no sign after which a value could stand. Most of an event's strings are such words. */
const SHORT_WORD = /^[a-z_]{0,19}$/;
const EDITED_TEXT = /^(?:old|new)_?(?:str|string|text)$|^content$/i;

interface Field {
  name: string;
  isFree: boolean;
  /** Secrets that only the neighbouring arguments give away. */
  placed?: Range[];
}

type Visit = (text: string, field: Field) => string;

const KEY: Field = { name: '', isFree: false };

/** Masks the secrets of one event, and gathers their prints. */
export class Masker {
  /** The prints of secrets, which are followed to wherever they are sent. */
  readonly prints = new Set<number>();
  /** The prints of values that may be secrets, which are only masked. */
  readonly maskedPrints = new Set<number>();
  /** Exact texts to mask, for copies of a secret that are too short, cut or re-encoded to be recognised by shape. */
  readonly #spellings = new Set<string>();
  readonly #own = new SecretMemory();
  readonly #expected = new Set<'settings' | 'lone values'>();
  /** The secrets that each text gives away by itself. An event's facts repeat its paths and commands many times. */
  readonly #found = new Map<string, Range[]>();
  readonly #credentials = new Map<string, Range[]>();
  readonly #masked = new Map<string, string>();
  readonly #memory: SecretMemory;
  readonly #fingerprinter: Fingerprinter;

  constructor(memory: SecretMemory, fingerprinter: Fingerprinter) {
    this.#memory = memory;
    this.#fingerprinter = fingerprinter;
  }

  /** Names a text to mask from now on, as it stands. */
  conceal(text: string): void {
    if (text !== '' && text !== MASK) this.#spellings.add(text);
    this.#masked.clear();
  }

  /** Names a secret to mask in this event and in later ones, unless it could be ordinary text. */
  learn(secret: string): void {
    for (const part of secret.split(/\s+|\\n/).filter((each) => isDistinctive(each) && !each.includes(MASK))) {
      if (this.#spellings.size < MAX_SPELLINGS) for (const spelling of spellingsOf(part)) this.conceal(spelling);
      if (this.maskedPrints.size >= MAX_PRINTS_PER_EVENT) return;
      const isTelling = (piece: string): boolean => !PLAIN_WORD.test(piece) || PLAIN_WORD.test(part);
      const prints = this.#fingerprinter.piecesOf(part.slice(0, 1000), isTelling);
      for (const print of prints) if (!this.prints.has(print)) this.maskedPrints.add(print);
      this.#own.remember(prints, '');
    }
  }

  /** Says that the event has to do with a file of secrets, or with a program that prints them. */
  expect(content: 'settings' | 'lone values'): void {
    this.#expected.add(content);
    this.#found.clear();
    this.#masked.clear();
  }

  /** Masks what is a secret by its shape or place, and what the session has seen as one before. */
  text(raw: string): string {
    const found = this.#find(raw);
    const masked = this.#masked.get(raw) ?? maskRanges(raw, [...found, ...this.#copiesIn(raw)]);
    this.#masked.set(raw, masked);
    return masked;
  }

  /**
   * The command masked as it would be in a stored prompt or page, so that the two can be compared. A command that holds
   * a known secret is left unmasked, so that it matches no stored text and nobody is taken to have dictated it.
   */
  asRemembered(command: string): string {
    const ranges = this.#credentialsIn(command);
    const isTraced = (): boolean =>
      findShapedSecrets(command).length + this.#memory.find(command, this.#fingerprinter).length > 0;
    return ranges.length === 0 || isTraced() ? command : maskRanges(command, [...ranges]);
  }

  /** Masks every string in a JSON value. All of it is read first, so the order of its fields does not matter. */
  value<T>(value: T): T {
    const placedByText: Range[][] = [];
    walk(value, KEY, 0, (text, field) => {
      this.#find(text);
      const placed = this.#placedIn(text, field);
      for (const { start, end } of placed) this.learn(text.slice(start, end));
      placedByText.push(placed);
      return text;
    });
    let visited = 0;
    return walk(value, KEY, 0, (text, field) => {
      const placed = placedByText[visited++] ?? [];
      const isOwn = !field.isFree && (OWN_WORD.test(text) || OWN_FIELD.test(field.name));
      if (!isOwn && placed.length === 0) return this.text(text);
      return maskRanges(text, [...placed, ...this.#find(text), ...(isOwn ? [] : this.#copiesIn(text))]);
    }) as T;
  }

  /** The content of a sensitive file: only the names of its settings are kept. */
  sensitiveText(text: string): string {
    for (const { start, end } of findShapedSecrets(text)) this.#trace(text.slice(start, end));
    const lines = text.split(/\r?\n/).map((line) => {
      const [, lead, name = ''] = SETTING.exec(line.slice(0, MAX_LEAD)) ?? [];
      const value = line.slice(lead?.length).trimEnd();
      const bare = value.replace(/^["']|["',;]{1,4}$/g, '').replace(WEB_ORIGIN, '/');
      if (SECRET_SETTING.test(name) && !NOT_A_SECRET.test(bare)) this.#trace(bare);
      for (const [token] of bare.matchAll(RANDOM_TOKEN)) if (LONG_RUN.test(token)) this.#trace(token);
      return lead && !/\d.*\d.*\d/.test(name) ? this.text(lead) + MASK : line.trim() && MASK;
    });
    return lines.filter((line, index) => line !== lines[index - 1]).join('\n');
  }

  #trace(secret: string): void {
    for (const part of secret.split(/\s+|\\n/)) {
      if (this.prints.size >= MAX_PRINTS_PER_EVENT) return;
      for (const print of this.#fingerprinter.piecesOf(part.slice(0, 1000))) this.prints.add(print);
    }
  }

  #credentialsIn(text: string): Range[] {
    const found = this.#credentials.get(text) ?? findCredentials(text);
    this.#credentials.set(text, found);
    return found;
  }

  #find(text: string): Range[] {
    if (text.length < 6 || SHORT_WORD.test(text)) return [];
    const known = this.#found.get(text);
    if (known) return known;
    const shaped = findShapedSecrets(text);
    for (const { start, end } of shaped) this.#trace(text.slice(start, end));
    const found = [
      ...shaped,
      ...this.#credentialsIn(text),
      ...findQuotedFiles(text),
      ...(this.#expected.has('settings') ? findSettings(text) : []),
    ];
    for (const range of found) {
      if (!('isOrdinary' in range && range.isOrdinary)) this.learn(text.slice(range.start, range.end));
    }
    this.#found.set(text, found);
    return found;
  }

  /** The secrets that a text's field gives away. */
  #placedIn(text: string, { name, isFree, placed = [] }: Field): Range[] {
    if (name === '') return placed;
    const isEdit = isFree && EDITED_TEXT.test(name);
    const isValue = isEdit && this.#expected.has('settings') && /^[^\s=]{6,}=*$/.test(text) && isLiteral(text);
    if (isValue || (isSecretName(name) && /^\S{6,}$/.test(text))) return [{ start: 0, end: text.length }];
    const lone =
      this.#expected.has('lone values') && (isEdit || name === 'text' || name === 'command')
        ? findLoneValues(text)
        : [];
    const lead = `"${name}": "`;
    const named = HINTS_AT_SECRET.test(name) ? within(findCredentials(`${lead}${text}"`), lead.length, text) : [];
    return [...placed, ...lone, ...named];
  }

  #copiesIn(text: string): Range[] {
    const pieces = [this.#memory.find(text, this.#fingerprinter, 'all'), this.#own.find(text, this.#fingerprinter)];
    const copies: Range[] = [];
    for (const spelling of this.#spellings) {
      for (let start = text.indexOf(spelling); start >= 0; start = text.indexOf(spelling, start + spelling.length)) {
        copies.push({ start, end: start + spelling.length });
      }
    }
    if (pieces.every(({ length }) => length === 0)) return copies;
    // A piece is widened to its whole token, unless it lies in a secret whose exact ends are already known.
    const whole = new Uint8Array(text.length);
    for (const { start, end } of [...copies, ...this.#find(text)]) whole.fill(1, start, end);
    const loose = pieces.flat().filter(({ start, end }) => !whole[start] || !whole[end - 1]);
    return [...copies, ...loose.map((range) => widenToToken(text, range))];
  }
}

/** A host name is kept in lower case, and an address or a JSON text escapes some signs. */
function spellingsOf(secret: string): string[] {
  const escaped = [encodeURIComponent(secret.toWellFormed()), JSON.stringify(secret).slice(1, -1)];
  return [secret, secret.toLowerCase(), ...escaped];
}

/** The parts of `ranges` that fall in `text`, which stands at `offset` in what was searched. */
const within = (ranges: Range[], offset: number, text: string): Range[] =>
  ranges
    .map(({ start, end }) => ({ start: Math.max(0, start - offset), end: Math.min(text.length, end - offset) }))
    .filter(({ start, end }) => start < end);

function walkList(items: unknown[], field: Field, depth: number, visit: Visit): unknown[] {
  const isCommand = field.isFree && items.length <= MAX_SPELLINGS && items.every((item) => typeof item === 'string');
  if (!isCommand) return items.map((item) => walk(item, field, depth + 1, visit));
  const ranges = findCredentials(items.join(' '));
  let offset = 0;
  return items.map((word) => {
    const placed = within(ranges, offset, word);
    offset += word.length + 1;
    return visit(word, { ...field, placed });
  });
}

/** Visits every key and string, in order. Only the objects and lists in which something changes are copied. */
function walk(value: unknown, field: Field, depth: number, visit: Visit): unknown {
  if (typeof value === 'string') return visit(value, field);
  if (typeof value === 'number' && field.isFree && value > 999 && /pass(?:word|code)$/i.test(field.name)) return MASK;
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) return '[too deep]';
  if (Array.isArray(value)) {
    const items = walkList(value, field, depth, visit);
    return items.every((item, at) => item === value[at]) ? value : items;
  }
  // Headers and variables often come as pairs of a name and a value.
  const label = 'name' in value ? value.name : 'key' in value ? value.key : undefined;
  const entries = Object.entries(value);
  let isChanged = false;
  for (const entry of entries) {
    const [key, item] = entry;
    const name = key === 'value' && field.isFree && typeof label === 'string' ? label : key;
    entry[0] = visit(key, KEY);
    entry[1] = walk(item, { name, isFree: field.isFree || FREE_TEXT.test(key) }, depth + 1, visit);
    isChanged ||= entry[0] !== key || entry[1] !== item;
  }
  return isChanged ? Object.fromEntries(entries) : value;
}

function widenToToken(text: string, { start, end }: Range): Range {
  const before = /[\w+-]*$/.exec(text.slice(Math.max(0, start - 16), start))?.[0].length ?? 0;
  const after = /^[\w+-]*/.exec(text.slice(end, end + 16))?.[0].length ?? 0;
  return { start: start - before, end: end + after };
}

function maskRanges(text: string, ranges: Range[]): string {
  if (ranges.length === 0) return text;
  let masked = '';
  let done = 0;
  for (const { start, end } of ranges.sort((a, b) => a.start - b.start)) {
    if (start > done || masked === '') masked += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}
