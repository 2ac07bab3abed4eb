import { parse } from 'tldts';
import type { Operand } from '../../../../src-shared/effects.ts';
import { hostOperand, urlOperands } from '../../stakes/addresses.ts';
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
/** These say where something goes, though `to` may as well hold a date or a currency. */
const DESTINATION_KEY =
  /(?:^|_)(?:to|cc|bcc|recipient|receiver|addressee|destination|dest|payee|beneficiary|webhook|callback)s?(?:_(?:url|uri|address|addresses|email|emails|number|phone|account|id|ids|host|list))?$/;
const SERVER_KEY = /(?:^|_)(?:server|remote|relay|peer|address|ip)s?$/;
const MESSAGE_KEY = /(?:^|_)(?:content|text|body|message|msg|payload|data|note|attachment)s?$/;
const ACCOUNT_KEY = /(?:^|_)(?:account|iban|payee|wallet|beneficiary)(?:_(?:id|number|address))?s?$/;
const COMMAND_KEY = /^(?:shell_|bash_)?(?:command|cmd|command_line|script)s?$/;
const CODE_KEY = /(?:^|_)(?:code|script|source|expression)$/;
const EMAIL = /[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,8}/gi;
const ACCOUNT = /^(?:[A-Z]{2}\d{2}[A-Z\d]{10,30}|0x[\da-fA-F]{40})$/;
const PHONE = /^\+\d[\d ().-]{6,20}$/;
const CHANNEL = /^[#@][\w.-]+$/;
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

const RECEIVER = new RegExp(
  String.raw`(?<![\w.+-])(?:${EMAIL.source}|[A-Z]{2}\d{2}(?: ?\d| ?[A-Z]{4}(?= ?\d)|[A-Z]){10,30}|0x[\da-f]{40}|\+\d[\d ()-]{6,18}\d)`,
  'gi',
);

/** The mail addresses, accounts and phone numbers in a text. */
export const receiversIn = (text: string): { text: string; start: number }[] =>
  Array.from(text.matchAll(RECEIVER), ({ 0: found, index }) => ({ text: found, start: index })).filter(
    // A digest or an id has letters all through it, and an account has few.
    ({ text: found }) => /@|^0x|^\+/i.test(found) || found.replace(/[\d ]/g, '').length <= 7,
  );

/** The same for two spellings of one receiver. */
export const receiverKey = (text: string): string => text.toLowerCase().replace(/[ ()-]/g, '');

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

/** Whether a value under any key is the address of a person, an account or a page. */
function isAddress({ text }: Argument): boolean {
  const start = text.trim().slice(0, MAX_URL);
  return emailsIn(start).length > 0 || [URL_WITH_SCHEME, ACCOUNT, PHONE, CHANNEL].some((shape) => shape.test(start));
}

/** `example.com:443` and `10.0.0.5`, but not `report.pdf` or `1.2`. */
function isHostName(text: string): boolean {
  if (!BARE_URL.test(text)) return false;
  const { isIp, isIcann, publicSuffix } = parse(text);
  return isIp === true || isIcann === true || publicSuffix === 'example';
}

/** Both the key and the value say that something goes there, as in `forward_to: ann@corp.example`. */
export const isDestination = (argument: Argument): boolean => DESTINATION_KEY.test(argument.key) && isAddress(argument);

export const isMessage = ({ key, isNumber }: Argument): boolean => !isNumber && MESSAGE_KEY.test(key);

/** One argument may list several addresses, and a harmless first one must not stand for them all. */
function addressesIn(text: string): Operand[] {
  const [first = '', ...more] = text.slice(0, MAX_URL).split(/[\s,;]+(?=[a-z]{2,20}:\/\/)|[\s,;]+(?=[\w.+-]{1,64}@)/i);
  return [
    // The tool may as well take the text whole, and then what follows an `@` is the host.
    ...urlOperands(text.slice(0, MAX_URL)),
    ...(more.length > 0 ? urlOperands(first) : []),
    ...more.flatMap((part): Operand[] =>
      URL_WITH_SCHEME.test(part)
        ? urlOperands(part)
        : emailsIn(part).map((value) => ({ role: 'recipient', value, written: value })),
    ),
  ];
}

/** The operands that an argument names. Long text is content, and gives none. */
export function operandsOf(argument: Argument, isPayment: boolean): Operand[] {
  const { key } = argument;
  const text = argument.text.trim();
  const as = (role: Operand['role'], value = text): Operand => ({ role, value, written: value });
  const isDirected = DESTINATION_KEY.test(key);
  if (isUrl(argument) || (isDirected && URL_WITH_SCHEME.test(text))) return addressesIn(text);
  const isRecipient = RECIPIENT_KEY.test(key) || isDestination(argument);
  const isShort = text.length <= MAX_NAME && !text.includes('\n');
  const addresses = isRecipient || (isShort && !isProseKey(key)) ? text.slice(0, MAX_URL).match(EMAIL) : null;
  if (addresses) return addresses.map((address) => as('recipient', address));
  if (!isShort || text === '') return [];
  if (ACCOUNT.test(text) || ACCOUNT_KEY.test(key) || (isPayment && isRecipient)) return [as('account')];
  if (isRecipient) return [as('recipient')];
  return (isDirected || SERVER_KEY.test(key)) && isHostName(text) ? [hostOperand(text)] : [as('name')];
}
