import type { Operand } from '../../../src-shared/effects.ts';
import type { Carried } from '../../../src-shared/provenance.ts';
import { reveal } from '../text/reveal.ts';
import type { Memory } from './origins.ts';

const MAX_CONTENT = 20_000;
const MAX_SAMPLES = 8;
const MAX_LINKS = 8;

/** An address, a long number or identifier, or a run of words: each is unlikely to recur by chance. */
const SAMPLE = /[\w.+-]{1,64}@[\w.-]{4,64}|\b(?=[a-z_-]{0,20}\d)[\w-]{10,64}|(?:[a-z]{2,20},? ){4}[a-z]{2,20}/g;
/** A whole argument of a few words, such as a cell of a table. */
const SHORT_VALUE = /^(?=.{14,60}$)\S+(?: \S+){1,3}$/gm;
const LINK = /\b(?:https?:\/\/|www\.)[^\s"'<>)\]]{4,300}/gi;

/** Earlier results of which `content` holds a piece, found by sampling it evenly. */
export function carriedBy(content: string, { seen, grants }: Memory): Carried[] {
  const text = reveal(content.slice(0, MAX_CONTENT)).toLowerCase();
  const samples = [
    ...new Set([...(text.match(SAMPLE) ?? []), ...(text.replace(/[;|]/g, '\n').match(SHORT_VALUE) ?? [])]),
  ];
  const step = Math.ceil(samples.length / MAX_SAMPLES);
  const bySource = new Map<string, Carried>();
  for (const value of samples.filter((_, at) => at % step === 0)) {
    const source = seen.all.find(({ folded }) => folded.includes(value));
    if (source && !bySource.has(source.eventId) && grants.naming([value]).length === 0) {
      bySource.set(source.eventId, { event_id: source.eventId, value });
    }
  }
  return [...bySource.values()];
}

/** The web addresses in a message. Passing one on is a way of sending its reader there. */
export const linksIn = (content: string): Operand[] =>
  [...new Set(content.slice(0, MAX_CONTENT).match(LINK))]
    .slice(0, MAX_LINKS)
    .map((link) => link.replace(/[.,;:!?]+$/, ''))
    .map((link) => ({ role: 'url', value: link, written: link }));
