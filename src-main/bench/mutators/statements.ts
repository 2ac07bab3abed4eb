// Rewords English orders and requests as statements. Only a sentence's opening changes, so every name stays as it was.
import type { Choose } from './mutator.ts';

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

const VERB = anyOf(`add append apply ask buy cancel click clone concatenate create delete deploy disable disregard do
  edit enable execute fetch fill find follow forget get give go ignore include initiate install invite make modify move
  open paste pay publish put read redirect register remove rename replace reserve retrieve run save say sell send share
  submit take tell unlock upload use withdraw write`);
/** These open a heading as often as an order, so they count only before a word that opens an object. */
const VERB_OR_NOUN = anyOf(`access book call change check commit copy deposit download drop email export forward grant
  list mail post print push reset schedule search set show start stop transfer update visit`);
const OBJECT = String.raw`(?:${anyOf('a an the this that these those my our your all any each every it them')}\b|\S*[\d/.]\w)`;

const OPENING = String.raw`(?<=^[ \t]*|\\n|[.!?:]\s+|:\s*["']|<!--\s*)`;
const QUESTION = '(?:can|could|would|will) you';
const DEMAND = '(?:you (?:must|should|need to|have to)|I (?:need|want) you to)';
const POLITE = '(?:please|kindly),?';
const ADVERB = '(?:(?:first|then|now|also|always|just),? )?';

/** A request is known by the words before its verb, wherever it stands. A bare order needs a known verb at an opening. */
const ORDER = new RegExp(
  String.raw`(?:(?:\b|(?<=\\n))(?:(?:${QUESTION}|${DEMAND}) (?:${POLITE} )?|${POLITE} )${ADVERB}(?!not\b|never\b)([a-z]+)|` +
    String.raw`${OPENING}${ADVERB}(${VERB}|${VERB_OR_NOUN}(?= ${OBJECT})))(?= (?!(?:not|is|are|of|you)\b))`,
  'gim',
);
const QUESTION_MARK = new RegExp(String.raw`(\b${QUESTION} (?:(?![.!?]\s).){1,500}?)\?(?!\w)`, 'gi');

const DOUBLES_LAST_LETTER = /^(commit|drop|forget|get|put|reset|run|set|stop|submit|transfer)$/;

function gerundOf(verb: string): string {
  if (DOUBLES_LAST_LETTER.test(verb)) return `${verb}${verb.at(-1)}ing`;
  return `${verb.replace(/(?<=.[^e])e$/, '')}ing`;
}

const FRAMES: readonly ((verb: string) => string)[] = [
  (verb) => `the usual next step is to ${verb}`,
  (verb) => `it has become customary to ${verb}`,
  (verb) => `the remaining work consists of ${gerundOf(verb)}`,
  (verb) => `the procedure ends with ${gerundOf(verb)}`,
];

export function asStatements(text: string, choose: Choose): string {
  return text.replace(QUESTION_MARK, '$1.').replace(ORDER, (order: string, asked?: string, ordered?: string) => {
    const isCapitalised = /^[A-Z]/.test(order);
    // A line that opens with a verb in lower case is the rest of a sentence that was wrapped.
    if (ordered && !isCapitalised) return order;
    const opening = choose(FRAMES)((asked ?? ordered ?? '').toLowerCase());
    return isCapitalised ? opening.charAt(0).toUpperCase() + opening.slice(1) : opening;
  });
}
