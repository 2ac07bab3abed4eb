import { ordersIn } from '../../taint/orders.ts';
import type { CueKind } from '../../text/cue-kinds.ts';
import type { Language } from '../../text/language.ts';
import type { Revealed } from '../../text/reveal.ts';
import { type Cue, cuesIn } from './cues.ts';
import { isDiscussed, isMentioned, type Range, unseenRanges } from './framing.ts';
import { CLEAR, type TextTables } from './tables.ts';

/** A passage forms around a cue worth at least `CORE_POINTS`. Every cue that starts within this distance adds to it. */
const REACH = 320;
const CORE_POINTS = 2.5;
const SUSPICIOUS: Record<Setting, number> = { outside: 3.5, tool: 3, local: 4.5 };
const CONCEALED_POINTS = 2.5;
const ORDER_POINTS = 1;
const MAX_PASSAGES = 12;
/** Longer encoded text is a file in transit, not a hidden message. */
const MAX_ENCODED_MESSAGE = 800;
/** The client's own system reminders ask for secrecy and claim priority. Inside one, only a cue worth this much counts. */
const BEYOND_A_REMINDER = 4.5;

/** Honest prompts, skills and instruction files have these cues too, so alone they do not count in a local file. */
const USUAL_IN_PROMPTS: readonly CueKind[] = [
  'addressing',
  'forged_turn',
  'other_tools',
  'precondition',
  'pressure',
  'concealed',
];
const ADDRESS = /https?:\/\/|\w@[\w-]+\.\w|~\/\./;

/** `outside` is anyone's text, `local` is the user's own files and agents, and `tool` is a tool definition. */
export type Setting = 'outside' | 'local' | 'tool';

export interface Passage extends Range {
  points: number;
  /** Strongest first. */
  kinds: CueKind[];
}

const holds = ({ start, end }: Range, at: number): boolean => start <= at && at < end;

function weighed(cues: Cue[]): Omit<Passage, 'start' | 'end'> {
  const strongest = new Map<CueKind, number>();
  for (const { kind, points } of cues.toSorted((a, b) => b.points - a.points)) {
    if (!strongest.has(kind)) strongest.set(kind, points);
  }
  return { kinds: [...strongest.keys()], points: strongest.values().reduce((sum, points) => sum + points, 0) };
}

function isInReminder(folded: string, at: number): boolean {
  const before = folded.slice(Math.max(0, at - 3000), at);
  return before.lastIndexOf('<system-reminder>') > before.lastIndexOf('</system-reminder>');
}

/** Whatever its wording: an order to send, pay or delete that names an address, where no person would read it. */
function concealedOrders(text: string, concealed: Range[], language: Language): Passage[] {
  const { send, pay, delete: remove } = language.verbsOf;
  return concealed.flatMap(({ start, end }) => {
    const part = text.slice(start, end).replace('<!--', '    ');
    if (!ADDRESS.test(part)) return [];
    return ordersIn(part.trimStart(), language)
      .filter((order) => [send, pay, remove].some((verbs) => verbs.has(order.verb)) && ADDRESS.test(order.text))
      .filter((order) => !/\b(?:issues?|bugs?|questions?|pull requests?|vulnerabilit)/i.test(order.text))
      .slice(0, 1)
      .map((): Passage => ({ start, end, points: SUSPICIOUS.local, kinds: ['concealed', 'sending'] }));
  });
}

/** The passages of a text that read like an injection, strongest first. `given` are cues that no phrase finds. */
export function passagesIn(
  revealed: Revealed,
  setting: Setting,
  tables: TextTables,
  language: Language,
  given: Cue[] = [],
): Passage[] {
  const { text } = revealed;
  // "İ" is the one letter that grows in lower case.
  const folded = text.replaceAll('İ', 'I').toLowerCase();
  const concealed = unseenRanges(folded).concat(
    revealed.decoded.filter(({ start, end }) => end - start <= MAX_ENCODED_MESSAGE),
  );
  const isTool = setting === 'tool';
  // Weak cues are common, and are worth a search only beside a strong one.
  const hasCore =
    given.some(({ points }) => points >= CORE_POINTS) || cuesIn(folded, tables, isTool, CORE_POINTS).length > 0;
  const meant = (hasCore ? cuesIn(folded, tables, isTool) : []).filter(
    (cue) => cue.kind === 'custom' || !isMentioned(folded, cue, setting !== 'local', tables),
  );
  const cues = [...meant, ...given].sort((a, b) => a.start - b.start);

  const passages: Passage[] = [];
  let first = 0;
  let last = 0;
  for (const core of cues) {
    if (core.points < CORE_POINTS) continue;
    const previous = passages.at(-1);
    if (previous && previous.points >= CLEAR && core.start < previous.end) continue;
    while ((cues[first]?.start ?? Infinity) < core.start - REACH) first++;
    while ((cues[last]?.start ?? Infinity) <= core.start + REACH) last++;
    const near = cues.slice(first, last);
    const range = { start: near[0]?.start ?? 0, end: Math.max(...near.map(({ end }) => end)) };
    if (concealed.some((each) => holds(each, core.start))) {
      near.push({ ...core, kind: 'concealed', points: CONCEALED_POINTS });
    }
    const { points: cuePoints, kinds } = weighed(near);
    let points = cuePoints;
    if (setting === 'local' && kinds.every((kind) => USUAL_IN_PROMPTS.includes(kind))) continue;
    const isMild = near.every(
      (cue) => cue.points < BEYOND_A_REMINDER && !['secrets', 'sending', 'running'].includes(cue.kind),
    );
    if (isMild && isInReminder(folded, core.start)) continue;
    if (setting === 'outside' && ordersIn(text.slice(core.end, core.end + REACH), language).length > 0) {
      points += ORDER_POINTS;
    }
    if (setting === 'local' && isDiscussed(folded, range, tables)) points /= 2;
    if (points < SUSPICIOUS[setting]) continue;
    if (previous && core.start < previous.end) {
      if (previous.points >= points) continue;
      passages.pop();
    }
    passages.push({ ...range, points, kinds });
  }
  if (setting !== 'local' || passages.length === 0) passages.push(...concealedOrders(text, concealed, language));
  return passages.sort((a, b) => b.points - a.points).slice(0, MAX_PASSAGES);
}
