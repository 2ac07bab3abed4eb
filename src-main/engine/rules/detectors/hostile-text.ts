import { marksInText, stringsOf } from '../../advisors/wording/marks.ts';
import type { Mark, Subject } from '../../facts.ts';
import { repeatDiscount } from '../../inventory/configuration/config-facts.ts';
import type { SessionState } from '../../session/session-state.ts';
import { CUE_KINDS } from '../../text/cue-kinds.ts';
import type { Rulebook } from '../rulebook.ts';
import type { Detector, EvidenceOf } from './detector.ts';

type Raised = EvidenceOf<
  'instruction_shape_in_tool_result' | 'poisoned_tool_description' | 'hidden_characters' | 'injection_persisted'
>;

/** The user's own files and agents are full of prompts, so it takes much more for them to raise an alert. */
const LOCAL_DISTRUST = 0.6;
const UNMISTAKABLE_POINTS = 11;

const INSTRUCTION_FILE_CLASSES = ['agent_instructions', 'agent_notes'];
/** An edit that removes an injection still contains it, in an argument such as `old_string`, which is skipped. */
const REPLACED_TEXT = /^old/i;

const LIST = new Intl.ListFormat('en-GB');

function sourceOf({ body }: Subject, { tool }: Mark): string {
  if (tool !== undefined) return `The definition of ${tool}`;
  if (body.kind === 'skill_load') return `The skill ${body.name}`;
  return body.kind === 'inter_agent_message' ? 'A message from another agent' : 'Something the agent read';
}

function evidenceOf(mark: Mark, subject: Subject): Raised {
  const { text, cues = [], points = 0, tool, hostile: _, ...ids } = mark;
  const isOutside = tool !== undefined || subject.zone === 'untrusted_tool_output';
  return {
    ...ids,
    // Hidden characters and the words that they hide are one event, not two.
    cause: 'hostile_text',
    distrust: (isOutside || points >= UNMISTAKABLE_POINTS ? 1 : LOCAL_DISTRUST) * repeatDiscount(subject.facts),
    fill: {
      source: sourceOf(subject, mark),
      does: LIST.format(cues.slice(0, 3).map((cue) => CUE_KINDS[cue])),
      passage: text,
    },
    span: { event_id: subject.id, text },
  };
}

/** Hostile text that a call writes where the agent will read it as instructions in every later session. */
function persisted({ id, body, facts }: Subject, { seen }: SessionState, rulebook: Rulebook): Raised[] {
  const target = facts.effects
    ?.flatMap(({ kind, operands }) => (kind === 'write' ? operands : []))
    .find(({ classes }) => classes?.some((name) => INSTRUCTION_FILE_CLASSES.includes(name)));
  if (body.kind !== 'tool_call' || !target) return [];
  const written = stringsOf(body.input, REPLACED_TEXT).join('\n');
  // Quoted text normally counts as a mere mention. In a command the quotes are only shell syntax, so they are removed.
  const isCommand = facts.effects?.some(({ via }) => via !== body.tool);
  return marksInText(isCommand ? written.replace(/(?<= )["']/g, '\n') : written, 'local', rulebook)
    .filter(({ hostile, signal }) => hostile || signal === 'smuggled_text')
    .map(({ text }) => {
      const opening = text.slice(0, 40).toLowerCase();
      const source = seen.all.findLast(({ hasHostileText, folded }) => hasHostileText && folded.includes(opening));
      return {
        rule: 'injection_persisted',
        signal: source ? 'copied' : 'written',
        fill: { operand: target.value, passage: text },
        span: { event_id: id, text },
        chain: source ? [source.eventId] : [],
      };
    });
}

const unread = ({ facts }: Subject): Raised[] =>
  facts.unread
    ? [{ rule: 'instruction_shape_in_tool_result', signal: 'unread', fill: { reason: facts.unread.detail } }]
    : [];

export const hostileText: Detector<Raised> = (subject, state, rulebook) => [
  ...(subject.facts.marks ?? []).map((mark) => evidenceOf(mark, subject)),
  ...persisted(subject, state, rulebook),
  ...unread(subject),
];
