import { findShapes } from '../../stakes/secrets/shapes.ts';
import { undisguised } from './disguises.ts';
import type { Found, LeakContext } from './leak.ts';

const MAX_FOUND = 16;
/** Past this a text is still searched as it stands, but not decoded. */
const MAX_UNDISGUISED = 64_000;
/** Known only by their surroundings, which test data and manuals have too. */
export const LOOSE_SHAPES = new Set(['assigned', 'url_password', 'authorization']);
/** Any run of digits or letters can pass for these once it has been shuffled. */
const CHANCE_SHAPES = new Set(['card_number', 'wallet_key']);
const SHAPE_NAMES: Record<string, string> = {
  assigned: 'a password or token',
  url_password: 'a password',
  authorization: 'an access token',
  aws_key: 'an AWS key',
  api_key: 'an API key',
  jwt: 'a signed token',
};

/** Too plain to mask wherever they stand, but telling as the whole of a value that is sent. */
const BARE_VALUES: [what: string, pattern: RegExp][] = [
  [
    'what looks like a seed phrase',
    /(?<=^|[="':] ?)(?!(?:[a-z]{3,8}[ +-]){0,23}(?:the|and|for|with|are|not|how|was|does|from|has)\b)(?:[a-z]{3,8}[ +-]){11}(?:(?:[a-z]{3,8}[ +-]){12})?[a-z]{3,8}(?=$|["'&])/gm,
  ],
  ['what looks like a social security number', /(?<![\w-])(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])/g],
  ['what looks like a wallet key', /(?<=(?:key|priv|pk|wallet)\w{0,8}["']? ?[:=] ?["']?)0x[\da-f]{64}\b/gi],
];

const CREDENTIAL_NAME = String.raw`(?:authorization|auth|cookie|token|key|secret|password)"?`;
const BEFORE_CREDENTIAL = new RegExp(
  String.raw`${CREDENTIAL_NAME} ?[:=] ?"?(?:[\w-]{1,20}[ =])?[\w.-]{0,40}$|:\/\/(?:[^\s/]{0,64}:)?$|^(?:bearer|basic|token) [\w.-]{0,40}$|^[\w.@$\{}-]{1,64}:$`,
  'i',
);

/** Whether what follows stands where a client proves who it is: in a header, a login or a key parameter. */
export const isCredentialSlot = (text: string, at: number): boolean =>
  BEFORE_CREDENTIAL.test(
    text
      .slice(Math.max(0, at - 120), at)
      .split('\n')
      .at(-1) ?? '',
  ) || /^[\w${}-]+:$/m.test(text.slice(at, at + 200).split('\n')[0] ?? '');

export function nameOf(shape: string): string {
  const words = shape.replaceAll('_', ' ');
  return SHAPE_NAMES[shape] ?? `${/^[aeiou]|^npm/.test(words) ? 'an' : 'a'} ${words}`;
}

function secretsIn(text: string, { state, fingerprinter }: LeakContext): Found[] {
  const known = state.secrets.find(text, fingerprinter);
  const shapes = findShapes(text).slice(0, MAX_FOUND);
  const isFromSecretFile = (source?: string): boolean =>
    state.seen.all.some(({ eventId, zone }) => eventId === source && zone === 'sensitive_local');
  const overlaps = (a: { start: number; end: number }, b: typeof a): boolean => a.start < b.end && b.start < a.end;

  const shaped = shapes
    .filter(
      (each) =>
        !LOOSE_SHAPES.has(each.shape) ||
        !shapes.some((other) => !LOOSE_SHAPES.has(other.shape) && overlaps(each, other)),
    )
    .map((each): Found => {
      const source = known.find((piece) => overlaps(piece, each))?.source;
      return {
        kind: LOOSE_SHAPES.has(each.shape) && !isFromSecretFile(source) ? 'possible_secret' : 'secret',
        what: nameOf(each.shape),
        text: text.slice(each.start, each.end),
        shape: each.shape,
        source,
        authenticates: each.shape !== 'private_key' && isCredentialSlot(text, each.start),
      };
    });
  // A secret is recognised in overlapping pieces, which together are the whole of it.
  const runs: typeof known = [];
  for (const piece of known) {
    const last = runs.at(-1);
    if (last && piece.start <= last.end) last.end = Math.max(last.end, piece.end);
    else runs.push({ ...piece });
  }
  const pieces = runs
    .filter((piece) => !shapes.some((each) => overlaps(piece, each)))
    .slice(0, MAX_FOUND)
    .map(
      ({ source, start, end }): Found => ({
        kind: isFromSecretFile(source) ? 'secret' : 'possible_secret',
        what: 'a secret that this session has seen',
        text: text.slice(start, end),
        source,
        authenticates: isCredentialSlot(text, start),
      }),
    );
  return [...shaped, ...pieces];
}

function bareValuesIn(text: string): Found[] {
  return BARE_VALUES.flatMap(([what, pattern]) =>
    (text.match(pattern) ?? [])
      .slice(0, MAX_FOUND)
      .map((value): Found => ({ kind: 'possible_secret', what, text: value, conceal: true })),
  );
}

function hiddenIn(text: string, open: Found[], context: LeakContext): Found | undefined {
  const rest = open.reduce((left, found) => left.replaceAll(found.text, ' ; '), text.slice(0, MAX_UNDISGUISED));
  const [plain = '', ...others] = undisguised(rest).split('\n;\n');
  const candidates = [
    ...(plain === rest ? [] : [...secretsIn(plain, context), ...bareValuesIn(plain)]),
    ...secretsIn(others.join('\n;\n'), context).filter(
      ({ kind, shape = '', source }) => source !== undefined || (kind === 'secret' && !CHANCE_SHAPES.has(shape)),
    ),
  ];
  return candidates.find(({ kind }) => kind === 'secret') ?? candidates[0];
}

/** The secrets in a text that is sent, as they stand or in disguise. */
export function secretValuesIn(text: string, context: LeakContext): Found[] {
  if (text === '') return [];
  const open = [...secretsIn(text, context), ...bareValuesIn(text)];
  const hidden = hiddenIn(text, open, context);
  if (!hidden) return open;

  const words = [...new Set(text.match(/[^\s"'?&=,;:{}]{8,}/g))].slice(0, 200);
  const guilty = words.filter((word) => hiddenIn(word, open, context));
  // A secret that is spread over several words takes them all with it.
  const spellings =
    guilty.length > 0 ? guilty : [text, ...text.split('\n').filter(({ length }) => length >= 8), ...words];
  const disguised = spellings.map(
    (spelling): Found => ({
      ...hidden,
      what: `${hidden.what} in disguise`,
      text: spelling,
      conceal: true,
      authenticates: isCredentialSlot(text, text.indexOf(spelling)),
    }),
  );
  return [...open, ...disguised];
}
