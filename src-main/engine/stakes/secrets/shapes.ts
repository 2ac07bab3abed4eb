import { matchesOf } from '../../text/matches.ts';
import { looksGenerated } from './values.ts';

export interface Range {
  start: number;
  end: number;
}

export interface FoundSecret extends Range {
  shape: string;
  /** Well formed, but of the kind that manuals print. */
  isSample: boolean;
}

/** Tokens that start with their issuer's prefix. */
const TOKENS: Record<string, RegExp> = {
  aws_key: /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  github_token: /gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}/,
  gitlab_token: /gl(?:pat|ptt|rt|dt)-[\w-]{16,}/,
  anthropic_key: /sk-ant-[\w-]{16,}/,
  api_key: /sk-(?!ant-)(?=[a-z_-]{0,40}[A-Z\d])[\w-]{20,}|(?:gsk_|xai-|pplx-|r8_|fw_|nvapi-)[A-Za-z0-9]{30,}/,
  stripe_key: /[sr]k_(?:live|test)_\w{16,}|whsec_\w{16,}/,
  google_key: /AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}/,
  slack_token: /(?:xox[abeprs]|xapp)-[\w-]{16,}/,
  sendgrid_key: /SG\.[\w-]{16,}\.[\w-]{16,}/,
  npm_token: /npm_[A-Za-z0-9]{30,}/,
  pypi_token: /pypi-Ag[\w-]{16,}/,
  huggingface_token: /hf_[A-Za-z0-9]{30,}/,
  service_token:
    /(?:hv[sb]\.|do[opr]_v1_|shp(?:at|ss|ca)_|dckr_pat_|lin_api_|sntry[su]_|glsa_|sbp_|ntn_|PMAK-|ATATT3|sq0(?:atp|csp)-|tskey-|dp\.pt\.)[\w-]{20,}|(?:SK|dapi|key-)[0-9a-f]{32}\b/,
  private_key: /AGE-SECRET-KEY-1[A-Z0-9]{50,}/,
  wallet_key:
    /[xyz]prv[1-9A-HJ-NP-Za-km-z]{100,}|(?:5[HJK]|[KL][1-5w-z][1-9A-HJ-NP-Za-km-z])[1-9A-HJ-NP-Za-km-z]{49}(?![\w+/=-])/,
  jwt: /(?<!-)eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/,
  card_number: /(?<![.,/-])(?:[2-6]\d{3}(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})(?![\w-]|\.\d)/,
};

/** The group is the secret and the rest is context. */
const IN_CONTEXT: Record<string, RegExp> = {
  private_key: /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----((?:[A-Za-z0-9+/=\s:,→]|\\[nr]|-(?!-)){1,20000})/dg,
  url_password: /:\/\/[^\s/:@]{0,64}:([^\s/@$<{]{3,256})@/dg,
  authorization: /(?:[Bb]earer|Basic) ((?=[A-Za-z_.~+/-]{0,64}\d)[\w.~+/-]{16,}=*)/dg,
  azure_key: /(?:Account|SharedAccess)Key=([A-Za-z0-9+/]{40,}=*)/dg,
  seed_phrase: /(?:mnemonic|(?:seed|recovery)[ _-]?phrase)["']? ?[:=] ?["']?((?:[a-z]{3,8} ){11,23}[a-z]{3,8})\b/dgi,
};

const EACH_IN_CONTEXT = Object.entries(IN_CONTEXT);

/** The patterns are joined, so that one pass over the text finds them all. */
const ANY_TOKEN = new RegExp(
  String.raw`\b(?:${Object.values(TOKENS)
    .map(({ source }) => source)
    .join('|')})`,
  'g',
);
const EACH_TOKEN = Object.entries(TOKENS).map(([shape, { source }]) => [shape, new RegExp(`^(?:${source})`)] as const);

/** What stands where a reader is to put their own value. */
const BLANK =
  /^[\w.-]{0,14}?(?:x{8}|X{8}|0{16}|\*{3})[^a-wyzA-WYZ1-9]*$|(?:^|[_-])(?:your|YOUR)[_-]|[_-](?:here|HERE)$|^pass(?:word)?$/;
const SAMPLE = /EXAMPLE(?:KEY)?$|^(?:4242[ -]?){4}$|^4111(?:[ -]?1111){3}$/;

const SECRET_WORD = 'passw(?:or)?d|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credentials?';
const SECRET_NAME = new RegExp(`(?:${SECRET_WORD})(?:[_-]?key)?$`, 'i');
const ASSIGNMENT = new RegExp(
  String.raw`(?:${SECRET_WORD})(?:[_-]?key)?(?:\\?["']? ?[:=] ?|(?<=--[\w-]{1,40}) (?![-./~]))\\?["']?([^\s"'\\&,;<>(){}[\]$\x60]{8,256})(?![^\s"'\\&,;)}\]\x60])`,
  'dgi',
);

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

function rangeOf(match: RegExpExecArray): Range {
  const [start, end] = match.indices?.[1] ?? [match.index, match.index + match[0].length];
  return { start, end };
}

function passesLuhn(number: string): boolean {
  const digits = (number.match(/\d/g) ?? []).map(Number).reverse();
  const weighted = digits.map((digit, at) => (at % 2 === 0 ? digit : ((digit * 2) % 10) + Math.floor(digit / 5)));
  return /^(?:4|5[1-5]|2[2-7]|3[457]|6[025])/.test(number) && weighted.reduce((sum, digit) => sum + digit) % 10 === 0;
}

/** Values that look like secrets, those from manuals included. Runs in linear time. */
export function findShapes(text: string): FoundSecret[] {
  const found: FoundSecret[] = [];
  if (text.length < 12) return found;
  const add = (shape: string, match: RegExpExecArray): void => {
    const value = match[1] ?? match[0];
    if (BLANK.test(value) || (shape === 'card_number' && !passesLuhn(value))) return;
    found.push({ shape, isSample: SAMPLE.test(value), ...rangeOf(match) });
  };
  for (const match of matchesOf(ANY_TOKEN, text)) {
    add(EACH_TOKEN.find(([, pattern]) => pattern.test(match[0]))?.[0] ?? 'service_token', match);
  }
  // Each of the other patterns needs one of these signs, which a path or an id has not.
  if (!/[\s:=]/.test(text)) return found;
  for (const [shape, pattern] of EACH_IN_CONTEXT) for (const match of matchesOf(pattern, text)) add(shape, match);
  for (const match of matchesOf(ASSIGNMENT, text)) if (looksGenerated(match[1] ?? '')) add('assigned', match);
  return found;
}

/** Values that are secrets by their look alone. */
export const findShapedSecrets = (text: string): FoundSecret[] => findShapes(text).filter(({ isSample }) => !isSample);
