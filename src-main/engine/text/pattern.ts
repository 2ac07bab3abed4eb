import { RE2JS } from 're2js';
import * as z from 'zod';
import { messageOf } from '../../../src-shared/errors.ts';

/** A case-insensitive regular expression that runs in linear time, whoever wrote it. */
export class Pattern {
  readonly source: string;
  #program: RE2JS | undefined;

  constructor(source: string) {
    this.source = source;
  }

  /** Throws if the source is malformed. A process uses few of its patterns, so each is compiled when first needed. */
  compile(): RE2JS {
    return (this.#program ??= RE2JS.compile(this.source, RE2JS.CASE_INSENSITIVE));
  }

  test(text: string): boolean {
    return this.compile().test(text);
  }

  /** For each match, the text of its last group that took part. */
  captures(text: string): string[] {
    if (!this.test(text)) return [];
    const matcher = this.compile().matcher(text);
    const found: string[] = [];
    while (matcher.find()) {
      const groups = Array.from({ length: matcher.groupCount() }, (_, at) => matcher.group(at + 1));
      const last = groups.findLast(Boolean);
      if (last) found.push(last);
    }
    return found;
  }

  /** The first match. Testing first is several times faster when there is none. */
  find(text: string): { start: number; end: number } | undefined {
    if (!this.test(text)) return undefined;
    const matcher = this.compile().matcher(text);
    return matcher.find() ? { start: matcher.start(), end: matcher.end() } : undefined;
  }
}

let checksPatterns = true;

/** For parsing data whose patterns are known to compile. */
export function withPatternsUnchecked<Result>(parse: () => Result): Result {
  checksPatterns = false;
  try {
    return parse();
  } finally {
    checksPatterns = true;
  }
}

export const patternSchema = z
  .string()
  .min(1)
  .transform((source, context) => {
    try {
      const pattern = new Pattern(source);
      if (checksPatterns) pattern.compile();
      return pattern;
    } catch (error) {
      context.addIssue({ code: 'custom', message: `not an RE2 regular expression: ${messageOf(error)}` });
      return z.NEVER;
    }
  });

/** One pattern, or a list of which any may match. */
export const anyPatternSchema = z
  .union([z.string(), z.array(z.string()).min(1)])
  .transform((sources) => [sources].flat().join('|'))
  .pipe(patternSchema);
