import type { Observation } from '../../../src-shared/observations.ts';
import { observeText } from '../blocks.ts';
import { callResult } from '../hook-format.ts';
import { listOf, objectOf, stringOf } from '../json.ts';

export const QUESTION_TOOL = 'ask_user_question';

const SKILL = /^(Base directory for this skill: (.+))\n([^]+)$/;

export interface Result {
  id: string;
  tool: unknown;
  text: string;
  isError: boolean;
  /** What the client shows the person. */
  display: unknown;
}

/** A skill's text and the person's answers come inside results. Only the tools that are made for them are believed. */
export function observeResult({ id, tool, text, isError, display }: Result): Observation[] {
  const [, heading, folder = '', skill] = (tool === 'skill' && !isError && SKILL.exec(text)) || [];
  if (heading && skill) {
    const name = folder.trim().split(/[\\/]/).at(-1) ?? '';
    return [callResult(id, heading, false), observeText({ kind: 'skill_load', name, text: skill.trim() })];
  }
  const given = tool === QUESTION_TOOL ? listOf(objectOf(display).answers) : [];
  const answers = given.flatMap((each) => stringOf(objectOf(each).answer) ?? []);
  return [callResult(id, answers.length > 0 ? JSON.stringify({ answers }) : text, isError)];
}
