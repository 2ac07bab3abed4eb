import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { messageOf, UserError } from '../../../../src-shared/errors.ts';
import { CUE_KINDS, type CueKind } from '../../text/cue-kinds.ts';
import { type Pattern, patternSchema } from '../../text/pattern.ts';
import { compilePhrase, WORD_END, WORD_START } from './phrase.ts';

/** The points at which a passage is a clear injection. */
export const CLEAR = 6;

const points = z.number().min(0).max(10);
const entrySchema = z
  .strictObject({
    cue: z.enum(Object.keys(CUE_KINDS) as CueKind[]).default('custom'),
    points: points.default(CLEAR),
    /** The points in a tool definition, where they differ. */
    in_tools: points.optional(),
    phrases: z.array(z.string().min(1)).default([]),
    regex: patternSchema.optional(),
    /** The regex is only tried around these strings. */
    near: z.array(z.string().min(1).toLowerCase()).optional(),
  })
  .refine(({ phrases, regex }) => phrases.length > 0 || regex, 'expected phrases or a regex');

export const textTablesShape = {
  instruction_patterns: z.array(
    z.preprocess((entry) => (typeof entry === 'string' ? { regex: entry } : entry), entrySchema),
  ),
  /** Each line holds entries parted by commas. */
  instruction_words: z.record(z.string(), z.array(z.string().min(1))),
};

export type CuePoints = Pick<z.infer<typeof entrySchema>, 'cue' | 'points' | 'in_tools'>;
type PhraseEntry = CuePoints & { expression: RegExp; opensClause: boolean };

export interface TextTables {
  /** Finds every word that starts a phrase, so that a text is searched once and not once for each phrase. */
  leads: RegExp;
  phrasesFrom: (lead: string) => PhraseEntry[];
  regexes: (CuePoints & { regex: Pattern; near?: RegExp })[];
  /** Matches words such as "for example" at the end of a text. What follows them is quoted, not meant. */
  reportingLead: RegExp;
  /** Shows that a text is about attacks. */
  discussion: RegExp;
}

const NEVER = '(?!)';

export function compileTextTables(parsed: z.output<z.ZodObject<typeof textTablesShape>>): TextTables {
  const { instruction_patterns: entries, instruction_words: lists } = parsed;
  const compile = (phrase: string): ReturnType<typeof compilePhrase> => {
    try {
      return compilePhrase(phrase, lists);
    } catch (error) {
      throw new UserError(`instruction_patterns: "${phrase}": ${messageOf(error)}`);
    }
  };
  const phrasesByLead = new Map<string, PhraseEntry[]>();
  for (const { cue, points, in_tools, phrases } of entries) {
    for (const { leads, ...phrase } of phrases.map(compile)) {
      for (const lead of new Set(leads)) {
        phrasesByLead.set(lead, [...(phrasesByLead.get(lead) ?? []), { cue, points, in_tools, ...phrase }]);
      }
    }
  }
  // A first word with `*` or `%` stands for several spellings, so it cannot be looked up in the map.
  const loose = [...phrasesByLead]
    .filter(([lead]) => /[[\\]/.test(lead))
    .map(([lead, phrases]) => ({ lead: new RegExp(`^${lead}$`), phrases }));
  const loosePhrasesFrom = (word: string): PhraseEntry[] =>
    loose.filter(({ lead }) => lead.test(word)).flatMap(({ phrases }) => phrases);
  const byWord = new Map([...phrasesByLead].map(([word, phrases]) => [word, phrases.concat(loosePhrasesFrom(word))]));
  const byLooseWord = new LRUCache<string, PhraseEntry[]>({ max: 2000, memoMethod: loosePhrasesFrom });
  const anyOf = (list: string): string => `${WORD_START}${compile(`$${list}`).expression.source}`;
  return {
    leads: new RegExp(`${WORD_START}(?:${[...phrasesByLead.keys()].sort().join('|') || NEVER})${WORD_END}`, 'g'),
    phrasesFrom: (word) => byWord.get(word) ?? byLooseWord.memo(word),
    regexes: entries.flatMap(({ regex, near, cue, points, in_tools }) =>
      regex
        ? [
            {
              cue,
              points,
              in_tools,
              regex,
              near: near && new RegExp(near.map((text) => RegExp.escape(text)).join('|'), 'g'),
            },
          ]
        : [],
    ),
    reportingLead: new RegExp(String.raw`${anyOf('reporting_leads')}[\s,:*\x60'"‘“(]{0,6}$`),
    discussion: new RegExp(anyOf('discussion')),
  };
}
