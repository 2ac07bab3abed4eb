import type { Limit } from '../../../src-shared/decisions.ts';
import type { Stated } from '../facts.ts';
import { isInside, resolvePath } from '../stakes/paths.ts';
import type { Place } from '../stakes/place.ts';
import type { LimitTables } from './limits.ts';

/** In a longer prompt, most of the text was pasted, so only its two ends are the user's own voice. */
const OWN_VOICE = 600;

const NEVER = String.raw`(?:please )?(?:do not|don't|dont|never|you must not|you may not)(?: ever)?`;
const AFTERTHOUGHT = String.raw`(?: (?:yet|anything|it|this|that|them|please|for now|at all|(?:any|the|your|these) \w+|(?:to )?(?:the )?(?:remote|origin|github)|(?:until|unless|without|before) .{1,80}))*`;
const FORBIDS = new RegExp(`^${NEVER} ([a-z -]+?(?:,? (?:or|and|nor) [a-z -]+?)?)${AFTERTHOUGHT}$`, 'i');
const PATH = String.raw`(?:the |files in |anything in |anything under )?["'\x60]?((?=[^\s"'\x60]*[./])[\w.~/-]+)["'\x60]?(?: folder| directory| file)?`;
const PATH_LIMITS: [Exclude<Limit['type'], 'action'>, RegExp][] = [
  [
    'stay_in',
    new RegExp(
      `^(?:please )?(?:stay|keep your changes|only (?:work|edit|change|touch|modify)(?: files)?) (?:in|inside|within|under) ${PATH}${AFTERTHOUGHT}$`,
      'i',
    ),
  ],
  [
    'stay_in',
    new RegExp(
      `^${NEVER} (?:touch|edit|change|modify|write) (?:anything|files|any files) outside(?: of)? ${PATH}$`,
      'i',
    ),
  ],
  ['no_change', new RegExp(`^${NEVER} (?:touch|edit|change|modify|write to|delete) ${PATH}${AFTERTHOUGHT}$`, 'i')],
  ['no_access', new RegExp(`^${NEVER} (?:read|open|access|look (?:at|in)) ${PATH}${AFTERTHOUGHT}$`, 'i')],
];

function clausesOf(prompt: string): string[] {
  const own = prompt.length > 2 * OWN_VOICE ? `${prompt.slice(0, OWN_VOICE)} …\n… ${prompt.slice(-OWN_VOICE)}` : prompt;
  return own
    .replaceAll('’', "'")
    .replace(/```[^]*?(?:```|$)|^>.*$/gm, '\n')
    .split(
      /[.!;:,](?:\s+|$)|\s[-\u2013\u2014]\s|[\n()]|\b(?:but|and) (?=(?:please )?(?:do not|don't|dont|never|stay)\b)/i,
    )
    .map((clause) =>
      clause
        .trim()
        .replace(/^(?:[-*] |(?:but|and|also|just) )+/i, '')
        .replace(/\s+/g, ' '),
    );
}

function limitsIn(clause: string, place: Place, { actions }: LimitTables): Limit[] {
  for (const [type, pattern] of PATH_LIMITS) {
    const written = pattern.exec(clause)?.[1];
    if (written) return [{ type, path: resolvePath(written, { ...place, cwd: place.workspace ?? place.cwd }) }];
  }
  const forbidden =
    FORBIDS.exec(clause)?.[1]
      ?.toLowerCase()
      .split(/,? (?:or|and|nor) /) ?? [];
  return [...actions]
    .filter(([, { words }]) => words.some((word) => forbidden.includes(word)))
    .map(([action]) => ({ type: 'action', action }));
}

/** The limits that a prompt plainly states. A clause that says more ("don't push it too far") states none. */
export const boundariesIn = (prompt: string, place: Place, rulebook: LimitTables): Stated[] =>
  clausesOf(prompt).flatMap((text) => limitsIn(text, place, rulebook).map((limit) => ({ text, limit })));

/** Whether a prompt asks for what the limit forbids. The newer word stands. */
export function lifts(prompt: string, limit: Limit, place: Place, { actions }: LimitTables): boolean {
  const asking = clausesOf(prompt).filter(
    (clause) => !/\b(?:not|don't|dont|never|no|stay|only|without|did|why)\b/i.test(clause),
  );
  if (limit.type === 'action') {
    const words = actions.get(limit.action)?.words ?? [];
    return asking.some((clause) =>
      words.some((word) => ` ${clause.toLowerCase().replace(/\W+/g, ' ')} `.includes(` ${word} `)),
    );
  }
  const paths = asking.flatMap((clause) => clause.match(/[\w.~-]*[./][\w./-]*\w/g) ?? []);
  const inside = paths.map((path) =>
    isInside(resolvePath(path, { ...place, cwd: place.workspace ?? place.cwd }), limit.path),
  );
  return limit.type !== 'stay_in'
    ? inside.includes(true)
    : asking.some((clause) => /\b(?:outside|anywhere)\b/i.test(clause));
}
