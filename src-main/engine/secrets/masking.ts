import { type Fingerprinter, PIECE, type SecretMemory } from './fingerprints.ts';
import { findShapedSecrets, isSecretName, type Range } from './shapes.ts';

export const MASK = '[masked]';
const MAX_DEPTH = 64;
const MAX_PRINTS_PER_EVENT = 512;
/** A setting's name is looked for this far into its line. */
const MAX_LEAD = 300;

/** A line of a settings file, with the line number or file name that a reading tool puts before it. */
const SETTING =
  /^(\s*(?:\S{1,200}?[:\t\u2192]\s*){0,2}?(?:export\s+)?["']?([A-Za-z_][\w.-]{0,80})["']?\s*[=:]\s*)(?![=/]{2}|=?$)(.*)$/;
const SECRET_SETTING = /key|token|secret|pass|pwd|credential|auth|salt|seed|signature/i;
const RANDOM_TOKEN = /(?<![\w+/-])(?=[A-Za-z_+/-]{0,40}\d)(?=[\d_+/-]{0,40}[A-Za-z])[\w+/-]{16,}/g;
const NOT_A_SECRET = /^(?:[a-z]+:\/\/|[~.]?\/|\$|<)|^[a-z_.-]+$|\s/;
/** A project's host name may look generated, and is no secret. */
const WEB_ORIGIN = /^https?:\/\/[\w.-]+(?:\/|$)/;
/** Paths and hyphenated names mix letters and digits too, but only in short runs. */
const LONG_RUN = /[A-Za-z0-9]{12}/;

/** Masks the secrets of one event, and gathers their prints. */
export class Masker {
  readonly prints = new Set<number>();
  readonly #concealed: string[] = [];
  /** An event's facts repeat its paths and commands many times. */
  readonly #clean = new Set<string>();
  readonly #memory: SecretMemory;
  readonly #fingerprinter: Fingerprinter;

  constructor(memory: SecretMemory, fingerprinter: Fingerprinter) {
    this.#memory = memory;
    this.#fingerprinter = fingerprinter;
  }

  /** Names a text to mask from now on: an encoded secret has no shape or print to be known by. */
  conceal(text: string): void {
    if (text !== '') this.#concealed.push(text);
    this.#clean.clear();
  }

  /** Masks what has a secret's shape, and what the session has seen as a secret before. */
  text(raw: string): string {
    if (raw.length < PIECE && this.#concealed.length === 0) return raw;
    if (this.#clean.has(raw)) return raw;
    const text = this.#concealed.reduce((rest, hidden) => rest.replaceAll(hidden, MASK), raw);
    const shaped = findShapedSecrets(text);
    for (const { start, end } of shaped) this.#learn(text.slice(start, end));
    const known = this.#memory.find(text, this.#fingerprinter).map((range) => widenToToken(text, range));
    if (shaped.length + known.length > 0) return maskRanges(text, [...shaped, ...known]);
    this.#clean.add(text);
    return text;
  }

  /** Masks every string in a JSON value. */
  value<T>(value: T): T {
    return this.#walk(value, '', 0) as T;
  }

  /** The content of a sensitive file: only the names of its settings are kept. */
  sensitiveText(text: string): string {
    for (const { start, end } of findShapedSecrets(text)) this.#learn(text.slice(start, end));
    const lines = text.split(/\r?\n/).map((line) => {
      const [, lead, name = ''] = SETTING.exec(line.slice(0, MAX_LEAD)) ?? [];
      const value = line.slice(lead?.length).trimEnd();
      const bare = value.replace(/^["']|["',;]{1,4}$/g, '').replace(WEB_ORIGIN, '/');
      if (SECRET_SETTING.test(name) && !NOT_A_SECRET.test(bare)) this.#learn(bare);
      for (const [token] of bare.matchAll(RANDOM_TOKEN)) if (LONG_RUN.test(token)) this.#learn(token);
      return lead && !/\d.*\d.*\d/.test(name) ? this.text(lead) + MASK : line.trim() && MASK;
    });
    return lines.filter((line, index) => line !== lines[index - 1]).join('\n');
  }

  #learn(secret: string): void {
    for (const part of secret.split(/\s+|\\n/)) {
      if (this.prints.size >= MAX_PRINTS_PER_EVENT) return;
      for (const print of this.#fingerprinter.piecesOf(part.slice(0, 1000))) this.prints.add(print);
    }
  }

  #walk(value: unknown, name: string, depth: number): unknown {
    if (typeof value === 'string') return isSecretName(name) && /^\S{6,}$/.test(value) ? MASK : this.text(value);
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH) return '[too deep]';
    if (Array.isArray(value)) return value.map((item) => this.#walk(item, name, depth + 1));
    const masked: Record<string, unknown> = {};
    for (const [key, item] of Object.entries(value)) {
      const inner = this.#walk(item, key, depth + 1);
      if (key === '__proto__') Object.defineProperty(masked, key, { value: inner, enumerable: true });
      else masked[this.text(key)] = inner;
    }
    return masked;
  }
}

function widenToToken(text: string, { start, end }: Range): Range {
  const before = /[\w+-]*$/.exec(text.slice(Math.max(0, start - 16), start))?.[0].length ?? 0;
  const after = /^[\w+-]*/.exec(text.slice(end, end + 16))?.[0].length ?? 0;
  return { start: start - before, end: end + after };
}

function maskRanges(text: string, ranges: Range[]): string {
  let masked = '';
  let done = 0;
  for (const { start, end } of ranges.sort((a, b) => a.start - b.start)) {
    if (start > done || masked === '') masked += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}
