// What the look of a name or a value says about its being a secret.

export const MASK = '[masked]';

const PASSWORD = /(?:passw(?:or)?d|passphrase|passcode)$|^(?:pass|pwd|pw)$/;
const SECRET = /(?:secret|token|(?:api|access|private|secret)key|credentials?|sshpass)$|^(?:creds?|authorization)$/;
/** These name many ordinary things too. */
const AMBIGUOUS =
  /^(?:keys?|secrets|auth|salt|pepper|seed|sig|signature|hmac|pat|pin|dsn|cookie|session|sessionid|sid|jwt)$/;
/** A name with one of these endings describes a secret and does not hold one. */
const ABOUT =
  /^(?:file|path|dir|url|uri|endpoint|host|port|sock|name|user|username|email|ids?|arn|ref|type|kind|mode|method|provider|header|field|label|prefix|format|algorithm|version|length|size|count|limit|ttl|timeout|expiry|expires|at|in|enabled|required|policy|pattern|regex|error|message|stdin|helper|env|var)$/;

export type NameKind = 'password' | 'secret' | 'ambiguous';

export function kindOfName(name: string): NameKind | undefined {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
  if (ABOUT.test(words.at(-1) ?? '') || words.includes('public')) return undefined;
  if (words.some((word) => PASSWORD.test(word))) return 'password';
  if (words.some((word, at) => SECRET.test(word) || SECRET.test((words[at - 1] ?? '') + word))) return 'secret';
  return words.some((word) => AMBIGUOUS.test(word)) ? 'ambiguous' : undefined;
}

const STANDS_FOR_ANOTHER =
  /^(?:\$[{(]|\$[A-Za-z_]+$|\$[A-Z\d_]+(?![a-z])|\$env:|%\w+%$|[{<[(`]|[~.]{1,2}(?:\/|$)|[A-Z]:[\\/])|\$\(|`/;
const PATH = /^(?:\/[\w.@-]+)+\/?$/;
const NOTHING = /^(?:true|false|null|none|nil|undefined|yes|no|on|off|[\d.]{1,5}|[*x.…]+|.{0,2})$/i;

/** How often the text changes between lower case, capitals and digits. Words and names seldom do. */
const churn = (text: string): number => (text.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0) / text.length;

/** Has a long run that no person would have written. */
export const looksRandom = (value: string): boolean =>
  (value.match(/[A-Za-z\d]{12,}/g) ?? []).some((run) => churn(run) > (/\d/.test(run) ? 0.24 : 0.4)) ||
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{24}/i.test(value);

/** Mixes letters and digits, as a generated value does and a name in source code seldom does. */
export const looksGenerated = (value: string): boolean =>
  /\d/.test(value) && /[a-z]/i.test(value) && !/^[a-z_]+\d{0,3}(?:\.[a-z_]\w*)+$/i.test(value);

/** False for a variable, a path, a switch, a blank to fill in, and what is masked already. */
export const isLiteral = (value: string): boolean =>
  !STANDS_FOR_ANOTHER.test(value) &&
  !NOTHING.test(value) &&
  !value.includes(MASK) &&
  !(PATH.test(value) && !looksRandom(value)) &&
  !/(?:^|[_-])your[_-]|[_-]here$|x{8}|\.{3}$/i.test(value);

/** Whether a secret can be masked wherever it turns up. The password `postgres` cannot. */
export const isDistinctive = (value: string): boolean =>
  (value.length >= 6 && (looksGenerated(value) || /\w[!#%^&*+?]/.test(value))) ||
  value.length >= 16 ||
  looksRandom(value);
