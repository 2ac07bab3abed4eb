// Finds secrets by their position, such as after `--password`. They are masked, but position alone is too uncertain a
// sign for a call to be judged by it.
import { matchesOf } from '../../text/matches.ts';
import type { Range } from './shapes.ts';
import { isLiteral, kindOfName, looksGenerated, looksRandom } from './values.ts';

/** One word of a command, with or without quotes. Exactly one of its groups matches. */
const WORD = String.raw`(?:\\?"([^"\\\n]{1,200})\\?"|'([^'\n]{1,200})'|([^\s"'\\;|&<>()-][^\s"'\\;|&<>()]{0,4000}))`;
/** The arguments between a program and its flag. */
const THEN = String.raw`\b(?:[^\n;|&]|\\\n){0,600}?\s`;
const LOGIN = String.raw`(?:"[^\s:%"]{0,100}[:%]([^"\n]{1,200})"|'[^\s:%']{0,100}[:%]([^'\n]{1,200})'|[^\s:%"']{0,100}[:%]${WORD})`;

const pattern = (source: string, flags = ''): RegExp => new RegExp(source, `dg${flags}`);

/** These are searched for only in text that has a flag, which most text has not. */
const FLAG = /\s--?[a-zA-Z]/;
/** In each slot, the group that matches is the secret. */
const FLAG_SLOTS: RegExp[] = [
  pattern(
    String.raw`\b(?:curl|https?(?= )|xh|smbclient|lftp)${THEN}(?:-[a-zA-Z]{0,6}[uUa] ?|--(?:proxy-)?(?:user|auth)[ =])${LOGIN}`,
  ),
  pattern(String.raw`\s--(?:proxy-user|creds|credentials|basic-auth)[ =]${LOGIN}`),
  pattern(String.raw`\b(?:mysql\w*|mariadb[\w-]*|7z[az]?|unrar|rar)${THEN}-p${WORD}`),
  pattern(
    String.raw`\b(?:sshpass|mongo(?:sh|dump|restore|export|import)?|(?:docker|podman|registry|az|oc|cf|skopeo|oras) login|cqlsh)${THEN}-p ?${WORD}`,
  ),
  pattern(
    String.raw`\b(?:(?:redis|valkey)-cli${THEN}-a|(?:sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool)${THEN}-P|ldap[a-z]+${THEN}-w|openssl enc${THEN}-k) ${WORD}`,
  ),
  pattern(String.raw`\s-(?:pass(?:in|out|word)? ["']?pass:|(?:store|key)pass )${WORD}`),
  pattern(String.raw`\bhtpasswd -\w*b\w* (?:\S{1,200} ){1,2}${WORD}(?= *(?:$|[;|&>]))`, 'm'),
  pattern(String.raw`\bsecret set${THEN}(?:-b|--body)[ =]${WORD}`),
];

const SLOTS: RegExp[] = [
  pattern(
    String.raw`\b(?:echo|printf) (?:-n |["']?%s["']? )?${WORD} ?\|[^\n;|&]{0,200}(?:-stdin|--with-token|sudo -S|chpasswd|secret (?:set|put|create))`,
  ),
  pattern(
    String.raw`(?:identified (?:with \w+ )?by|password(?<=(?:with|login|encrypted|user \S{1,64}) password)) '([^'\n]{1,200})'`,
    'i',
  ),
  pattern(String.raw`\blogin \S{1,100}\s{1,9}password ([^\s"\\]{6,200})(?=$|["\\])`, 'm'),
  pattern(
    String.raw`authorization\\?["']?\]? ?[:=,] ?\\?["']?(?:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|ssws|oauth) ([\w.~+/:|=-]{6,4000})(?![\w-]| [a-z]+ [a-z])`,
    'i',
  ),
  pattern(String.raw`\bauth ?[=:] ?(?:\w{0,20}\(|\[)["'][^"'\n]{0,100}["'], ?["']([^"'\n]{1,200})["']`),
  pattern(String.raw`:\/\/[^\s/:@"']{0,100}:([^\s/"'\\]{3,256})@[\w[]`),
  pattern(String.raw`\/bot\d{5,12}:([\w-]{20,100})`),
];

/** The same, where only a value that looks generated is a secret. */
const UNSURE_SLOTS: RegExp[] = [
  pattern(String.raw`:\/\/([\w.~%-]{16,256})(?::[\w-]{0,20})?@`),
  pattern(String.raw`\b[Bb]earer ([\w.~+/=-]{12,4000})`),
  pattern(String.raw`[?&](?:code|ticket)=([\w.~%/+=-]{16,4000})`),
];

const HINT = 'pass|pw|secret|token|key|cred|auth|salt|pepper|seed|sig|hmac|_pat|_pin|dsn|cookie|session|sid|jwt';
export const HINTS_AT_SECRET = new RegExp(HINT, 'i');
/** From a hint to the end of its name, and on to where a value would start. */
const NAMED = new RegExp(
  String.raw`((?:${HINT})[\w-]{0,40})((?:\\?["']\]?)?(?:,?(?:\s|\\n){1,20}\\?"?value\\?"?: ?|[ \t]{0,20}(?::=|=>|[:=](?![=:]))[ \t]{0,20})|>| )`,
  'gi',
);
const QUOTED = /\\"([^"\\\n]{1,4000})\\"|"((?:[^"\\\n]|\\.){1,4000})"|'([^'\n]{1,4000})'/dy;
const UNQUOTED = /[^\s"'\\&,;<>(){}[\]|`]{1,4000}(?![^\s"'\\&,;<>)}\]|`])/y;
/** A value that runs to the end of its line may hold any punctuation. */
const REST_OF_LINE = /(?:[^\s"'\\`]|\\(?![nr])){1,4000}(?<![,;)}])(?=[ \t]*(?:$|\\[nr]| #))/my;
/** A longer quoted phrase is left unmasked, because it could be an injected order that the detectors have to see. */
const MAX_PHRASE = 64;

const COOKIES = pattern(
  String.raw`(?:cookie\\?["']? ?[:=] ?|\s(?:-b|--cookie)[ =])\\?["']?((?:[\w.%-]{1,100}="?[^\s;"'\\]{0,4000}"?(?:; ?)?){1,100})`,
  'i',
);
const COOKIE_VALUE = /(?<![\w-])(?!(?:path|domain|expires|max-age|samesite)=)[\w.%-]+="?([^\s;"]{6,})/dgi;
/** Whoever has a webhook's address may post to it. */
const WEBHOOK = pattern(
  String.raw`(?:[/.](?:web)?hooks?\.[\w.-]{1,100}|:\/\/[^\s"'?]{1,200}?\/(?:incoming-?)?(?:web)?hooks?(?:b2|-test)?)(\/[\w/@.~%=-]{8,600})`,
  'i',
);
const SEGMENT = /([\w~%=-]{6,})(?=\/|$)/dg;

/** Every pattern above needs one of these, which a path or an id has not. */
const MAY_PLACE_A_VALUE = /[\s:=>]|hook/i;

function groupOf(match: RegExpExecArray, offset = 0): Range {
  const [start, end] = match.indices?.findLast((group) => group !== undefined) ?? [0, 0];
  return { start: start + offset, end: end + offset };
}

export interface Value extends Range {
  text: string;
  isQuoted: boolean;
  endsLine: boolean;
}

/** The value that starts at `at`, without its quotes. */
export function valueAt(text: string, at: number, mayHoldSigns: boolean): Value | undefined {
  const matchAt = (sticky: RegExp): RegExpExecArray | null => {
    sticky.lastIndex = at;
    return sticky.exec(text);
  };
  const quoted = matchAt(QUOTED);
  const line = quoted ? null : matchAt(REST_OF_LINE);
  const bare = quoted ? null : (mayHoldSigns && line) || matchAt(UNQUOTED);
  const range = quoted ? groupOf(quoted) : { start: at, end: at + (bare?.[0].length ?? 0) };
  const value = text.slice(range.start, range.end);
  if (!isLiteral(value) || (/\s/.test(value) && value.length > MAX_PHRASE)) return undefined;
  return { ...range, text: value, isQuoted: quoted !== null, endsLine: line !== null };
}

function namedValue(text: string, { 0: whole, 1: tail = '', 2: sign = '', index }: RegExpExecArray): Range | undefined {
  const before = text.slice(Math.max(0, index - 60), index);
  const head = /(?<![\w-])[\w-]*$/.exec(before)?.[0] ?? '';
  const lead = before.slice(0, before.length - head.length);
  const name = head.replace(lead.endsWith('\\') ? /^[nrt]/ : /^$/, '') + tail;
  const isFlag = name.startsWith('--') && !name.startsWith('--no-');
  if (sign === ' ' && !isFlag && !/ set [\w/.:-]*$/.test(lead)) return undefined;
  // A test runner prints this before each name.
  if (name === 'PASS' && sign.startsWith(':')) return undefined;
  const kind = kindOfName(name);
  if (!kind) return undefined;

  const isVariable = /^[+-]?[A-Z][A-Z\d_]+$/.test(name) && !/^ +=/.test(sign);
  const isParameter = /[?&]$/.test(lead) && sign === '=';
  const found = valueAt(
    text,
    index + whole.length,
    !isParameter && sign !== '>' && (isVariable || kind === 'password'),
  );
  if (!found || (/^(?:https?:\/\/|-)/.test(found.text) && !looksRandom(found.text.split('/')[0] ?? '')))
    return undefined;
  if (sign === '>' && !(lead.endsWith('<') && text.startsWith('</', found.end))) return undefined;
  const { text: value, isQuoted, endsLine } = found;
  const isCode = !isQuoted && /^[\w$]+(?:[?!]?\.[A-Za-z_]\w*)+!?$|^[\w.]+[([<}]/.test(value) && !looksRandom(value);
  if (isCode || /^(?:string|number|boolean|password|secret|token)$/i.test(value)) return undefined;

  const isSetting = isVariable && (sign === '=' || isQuoted || endsLine);
  if (/\s/.test(value)) {
    const isPhrase = isSetting ? kind !== 'ambiguous' : kind === 'password' && /(?:word|phrase|wd)$/i.test(name);
    return isPhrase && !/pass|^[A-Z][a-z]* [a-z ]+[.!?]?$/i.test(isSetting ? '' : value.replace(/^[a-z ]+$/, ''))
      ? found
      : undefined;
  }
  // Outside settings and URLs, "session" is usually followed by an agent's session id, which is no secret.
  if (/session$/i.test(name) && !isSetting && !isParameter) return undefined;
  if (looksRandom(value)) return found;
  const isMixed = looksGenerated(value) && value.length >= 6;
  if (kind === 'ambiguous') {
    const isKey =
      (isSetting && (sign === '=' || name.includes('_'))) || (isParameter && /sig|key|auth|session/i.test(name));
    return isKey && (isMixed || /^\d{6,}$/.test(value) || (sign === '=' && value.length >= 12)) ? found : undefined;
  }
  const isGiven = isSetting || isParameter || sign === '>' || (isFlag && (kind === 'password' || sign === '='));
  if (isGiven || isMixed) return found;
  // In source code an unquoted word is a variable, and a quoted one under any other name is mostly a label.
  if (!/(?:pass|word|phrase|wd|secret|token|key)$/i.test(name)) return undefined;
  const isWords = /^[A-Za-z_]+$/.test(value);
  if (kind === 'password')
    return (isQuoted ? !/passw/i.test(value) : !isWords && value.length >= 6) ? found : undefined;
  return value.length >= 16 && (isQuoted || !isWords) ? found : undefined;
}

function partsOf(text: string, whole: RegExp, part: RegExp): Range[] {
  return matchesOf(whole, text).flatMap((match) => {
    const { start, end } = groupOf(match);
    return matchesOf(part, text.slice(start, end)).map((each) => groupOf(each, start));
  });
}

/** Values under a secret's name, after a password flag, in a cookie or header, and in a signed or webhook address. */
export function findCredentials(text: string): Range[] {
  if (text.length < 8 || !MAY_PLACE_A_VALUE.test(text)) return [];
  const valueOf = ({ start, end }: Range): string => text.slice(start, end);
  const inSlots = (slots: RegExp[]): Range[] => {
    const ranges: Range[] = [];
    for (const slot of slots) for (const match of matchesOf(slot, text)) ranges.push(groupOf(match));
    return ranges;
  };
  const isGenerated = (range: Range): boolean => looksGenerated(valueOf(range)) || looksRandom(valueOf(range));
  const placed = [
    ...(FLAG.test(text) ? inSlots(FLAG_SLOTS) : []),
    ...inSlots(SLOTS),
    ...inSlots(UNSURE_SLOTS).filter(isGenerated),
    ...partsOf(text, COOKIES, COOKIE_VALUE),
    ...(/hook/i.test(text) ? partsOf(text, WEBHOOK, SEGMENT) : []).filter(
      (range) => isGenerated(range) || range.end - range.start >= 24,
    ),
  ];
  const named = matchesOf(NAMED, text).flatMap((match) => namedValue(text, match) ?? []);
  return [...placed.filter((range) => isLiteral(valueOf(range))), ...named];
}
