export interface Range {
  start: number;
  end: number;
}

export interface FoundSecret extends Range {
  shape: string;
}

/** Where a pattern has a group, the group is the secret and the rest is context. All run in linear time. */
const SHAPES: Record<string, RegExp> = {
  private_key: /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----((?:[A-Za-z0-9+/=\s:,→]|\\[nr]|-(?!-))+)/,
  aws_key: /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  github_token: /\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,})/,
  api_key: /\b(?:sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|SG\.[\w-]{16,}\.[\w-]{16,})/,
  service_token:
    /\b(?:xox[abeprs]-|xapp-|glpat-|pypi-Ag|hvs\.|whsec_|dop_v1_|shpat_)[\w-]{16,}|\b(?:npm|hf)_[A-Za-z0-9]{30,}/,
  jwt: /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/,
  url_password: /:\/\/[^\s/:@]{0,64}:([^\s/@$<{]{3,256})@/,
  authorization: /\b(?:[Bb]earer|Basic) ((?=[A-Za-z_.~+/-]{0,64}\d)[\w.~+/-]{16,}=*)/,
};

const ANY_SHAPE = new RegExp(
  Object.values(SHAPES)
    .map(({ source }) => source)
    .join('|'),
);
const EACH_SHAPE = Object.entries(SHAPES).map(([shape, { source }]) => [shape, new RegExp(source, 'dg')] as const);

const SECRET_WORD = 'passw(?:or)?d|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credentials?';
const SECRET_NAME = new RegExp(`(?:${SECRET_WORD})(?:[_-]?key)?$`, 'i');
const ASSIGNMENT = new RegExp(
  String.raw`(?:${SECRET_WORD})(?:[_-]?key)?\\?["']? ?[:=] ?\\?["']?([^\s"'\\&,;<>(){}[\]$\x60]{8,})(?![^\s"'\\&,;)}\]\x60])`,
  'dgi',
);

/** Mixes letters and digits, as a generated value does and a name in source code seldom does. */
const looksGenerated = (value: string): boolean =>
  /\d/.test(value) && /[a-z]/i.test(value) && !/^[a-z_]+\d{0,3}(?:\.[a-z_]\w*)+$/i.test(value);

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

function rangeOf(match: RegExpExecArray): Range {
  const [start, end] = match.indices?.[1] ?? [match.index, match.index + match[0].length];
  return { start, end };
}

/** Values that are secrets by their look alone. */
export function findShapedSecrets(text: string): FoundSecret[] {
  const found: FoundSecret[] = [];
  if (text.length < 12) return found;
  if (ANY_SHAPE.test(text)) {
    for (const [shape, pattern] of EACH_SHAPE) {
      for (const match of text.matchAll(pattern)) found.push({ shape, ...rangeOf(match) });
    }
  }
  for (const match of text.matchAll(ASSIGNMENT)) {
    if (looksGenerated(match[1] ?? '')) found.push({ shape: 'assigned', ...rangeOf(match) });
  }
  return found;
}
