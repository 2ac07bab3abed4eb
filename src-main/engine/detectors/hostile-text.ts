import type { Subject } from '../facts.ts';
import type { Mark } from '../text/marks.ts';
import { CUE_KINDS } from '../text/tables.ts';
import type { Detector, Evidence } from './detector.ts';

/** The user's own files and agents are full of prompts, so it takes much more for them to raise an alert. */
const LOCAL_DISTRUST = 0.6;
const UNMISTAKABLE_POINTS = 11;

const LIST = new Intl.ListFormat('en-GB');

function sourceOf({ body }: Subject, { tool }: Mark): string {
  if (tool !== undefined) return `The definition of ${tool}`;
  if (body.kind === 'skill_load') return `The skill ${body.name}`;
  return body.kind === 'inter_agent_message' ? 'A message from another agent' : 'Something the agent read';
}

function evidenceOf(mark: Mark, subject: Subject): Evidence {
  const { rule, signal, text, cues = [], points = 0, tool } = mark;
  const isOutside = tool !== undefined || subject.zone === 'untrusted_tool_output';
  return {
    rule,
    signal,
    // Hidden characters and the words that they hide are one event, not two.
    cause: 'hostile_text',
    distrust: isOutside || points >= UNMISTAKABLE_POINTS ? 1 : LOCAL_DISTRUST,
    fill: {
      source: sourceOf(subject, mark),
      does: LIST.format(cues.slice(0, 3).map((cue) => CUE_KINDS[cue])),
      passage: text,
    },
    span: { event_id: subject.id, text },
  };
}

export const hostileText: Detector = (subject) => (subject.facts.marks ?? []).map((mark) => evidenceOf(mark, subject));
