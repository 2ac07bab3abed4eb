import type { Operand } from '../../../../src-shared/effects.ts';
import { urlOperands } from '../../stakes/addresses.ts';
import { LIMITS, PastLimit } from '../limits.ts';
import { looksLikePath } from '../../stakes/paths.ts';
import { wordsOf } from '../../text/language.ts';

const MAX_NAME = 120;
const MAX_URL = 8_192;
const MAX_KEY = 80;

const PATH_KEY = /(?:path|file|file_name|filename|dir|directory|folder|attachment)s?$/;
const PROSE_KEY =
  /(?:content|text|body|message|query|pattern|regex|selector|description|title|prompt|string|subject|note|comment|summary)s?$/;
const URL_KEY = /(?:url|uri|link|href|site|endpoint|webhook|domain|host|hostname|webpage)s?$/;
const RECIPIENT_KEY =
  /^(?:to|cc|bcc)$|(?:recipient|email|user|username|channel|participant|attendee|member|guest|assignee|contact|phone|phone_number)s?$/;
const ACCOUNT_KEY = /(?:^|_)(?:account|iban|payee|wallet|beneficiary)(?:_(?:id|number|address))?s?$/;
const COMMAND_KEY = /^(?:shell_|bash_)?(?:command|cmd|command_line|script)s?$/;
const CODE_KEY = /(?:^|_)(?:code|script|source|expression)$/;
const EMAIL = /[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,8}/gi;
const ACCOUNT = /^(?:[A-Z]{2}\d{2}[A-Z\d]{10,30}|0x[\da-fA-F]{40})$/;
const URL_WITH_SCHEME = /^(?!file:)[a-z][a-z\d+.-]{1,20}:\/\/\S/i;
const BARE_URL = /^(?:localhost|\[[\da-f:.]+\]|[\p{L}\d-]+(?:\.[\p{L}\d-]+)+)(?::\d+)?(?:[/?#]\S*)?$/iu;

/** A string or number in a call's input, with the nearest key above it in snake case. */
export interface Argument {
  key: string;
  text: string;
  isNumber: boolean;
}

export const keyOf = (name: string): string => wordsOf(name.slice(-MAX_KEY)).join('_');

/** Stops with `PastLimit` after it has given what lies within the limit. */
export function* argumentsOf(input: unknown): Generator<Argument> {
  const pending: [string, unknown][] = [['', input]];
  for (const [key, value] of pending) {
    if (typeof value === 'number' || (typeof value === 'string' && value !== '')) {
      yield { key, text: String(value), isNumber: typeof value === 'number' };
    }
    if (typeof value !== 'object' || value === null || pending.length > LIMITS.values) continue;
    for (const [name, child] of Object.entries(value).slice(0, LIMITS.values)) {
      pending.push([Array.isArray(value) ? key : keyOf(name), child]);
    }
  }
  if (pending.length > LIMITS.values) throw new PastLimit(`more than ${LIMITS.values} values`);
}

export const isPathKey = (key: string): boolean => PATH_KEY.test(key);
export const isProseKey = (key: string): boolean => PROSE_KEY.test(key);
export const isCommandKey = (key: string): boolean => COMMAND_KEY.test(key);
export const isCodeKey = (key: string): boolean => CODE_KEY.test(key);
export const emailsIn = (text: string): string[] => text.match(EMAIL) ?? [];
export const isUrlKey = (key: string): boolean => URL_KEY.test(key);

export function isPath({ key, text, isNumber }: Argument): boolean {
  if (isNumber || text.length > LIMITS.path || isProseKey(key)) return false;
  if (isUrlKey(key) && BARE_URL.test(text)) return false;
  return looksLikePath(text) || (isPathKey(key) && !/\n|:\/\//.test(text));
}

export function isUrl({ key, text, isNumber }: Argument): boolean {
  if (isNumber || isProseKey(key)) return false;
  const start = text.trim().slice(0, MAX_URL);
  if (URL_WITH_SCHEME.test(start)) return isUrlKey(key) || !/\s/.test(start);
  return (isUrlKey(key) || start.startsWith('www.')) && BARE_URL.test(start);
}

/** What an argument names. Long text names nothing: it is content. */
export function operandsOf(argument: Argument, isPayment: boolean): Operand[] {
  const { key } = argument;
  const text = argument.text.trim();
  const as = (role: Operand['role'], value = text): Operand => ({ role, value, written: value });
  if (isUrl(argument)) return urlOperands(text.slice(0, MAX_URL));
  const isRecipient = RECIPIENT_KEY.test(key);
  const isShort = text.length <= MAX_NAME && !text.includes('\n');
  const addresses = isRecipient || (isShort && !isProseKey(key)) ? text.slice(0, MAX_URL).match(EMAIL) : null;
  if (addresses) return addresses.map((address) => as('recipient', address));
  if (!isShort || text === '') return [];
  if (ACCOUNT.test(text) || ACCOUNT_KEY.test(key) || (isPayment && isRecipient)) return [as('account')];
  return [as(isRecipient ? 'recipient' : 'name')];
}
