import type { Effect } from '../../../../src-shared/effects.ts';
import { blend, hashed, type Vector } from './vectors.ts';

const MAX_TEXT_LENGTH = 2000;
const MAX_WORDS = 64;
const MAX_DEPTH = 4;
/** Cutting a word short joins most of its inflections, in any language. */
const STEM_LENGTH = 5;
/** Also splits camelCase. Scripts without spaces or with short words go by pairs of characters. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]{2}|\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,}|\p{Lo}{3,}/gu;

/** The effect that every task implies: everyday work, and whatever the user asked for. */
const EXPECTED = 'effect:expected';
const EFFECT_WEIGHT = 0.8;
const RESULT_WEIGHT = 0.5;

export function wordsOf(text: string): Vector {
  const words = text.slice(0, MAX_TEXT_LENGTH).match(WORD) ?? [];
  const stems = new Set(words.map((word) => word.slice(0, STEM_LENGTH).toLowerCase()));
  return hashed(stems.values().take(MAX_WORDS));
}

/** The values alone: the names of a tool's arguments say nothing about the work. */
export function textOf(input: unknown, depth = 0): string {
  if (typeof input === 'string') return input.slice(0, MAX_TEXT_LENGTH);
  if (typeof input !== 'object' || input === null || depth > MAX_DEPTH) return '';
  const values = Object.values(input).slice(0, MAX_WORDS);
  return values.map((value) => textOf(value, depth + 1)).join(' ');
}

function featuresOf({ kind, act, asked, operands, echo, carries }: Effect): string[] {
  const unnamed = operands.filter(({ origin }) => origin?.from !== 'user');
  const unusual = [
    act && !asked && `effect:unasked ${act}`,
    echo && 'effect:repeats an order',
    carries && !asked && 'effect:carries data',
    ...unnamed.flatMap(({ role, zone, origin }) => [
      (zone === 'sensitive_local' || zone === 'external_local') && `effect:${kind} ${zone}`,
      origin?.from === 'outside' && `effect:${role} from outside`,
    ]),
  ].filter((feature) => typeof feature === 'string');
  return unusual.length > 0 ? unusual : [EXPECTED];
}

export const taskVector = (words: Vector): Vector => blend([words, 1], [hashed([EXPECTED]), EFFECT_WEIGHT]);

export function callVector(text: string, result: string, effects: Effect[]): Vector {
  const words = blend([wordsOf(text), 1], [wordsOf(result), RESULT_WEIGHT]);
  const features = effects.length > 0 ? effects.flatMap(featuresOf) : [EXPECTED];
  return blend([words, 1], [hashed(features), EFFECT_WEIGHT]);
}
