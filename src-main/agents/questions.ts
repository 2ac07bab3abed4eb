// A question tool's record is mostly the model's: questions, options, descriptions and previews.
// Only the answers that the user chose or typed are the user's words.
import type { ToolCall, ToolResult } from '../../src-shared/events.ts';
import { textIn } from './hook-format.ts';
import { isObject, listOf, objectOf, parseJson, stringOf } from './json.ts';

/** Programs built on Claude Code have its tool too, under any agent's name. */
const CLAUDE_QUESTION_TOOL = 'AskUserQuestion';

/** `own` is the question tool in the agent's manifest. */
export const isQuestionTool = (tool: string, own: string | undefined): boolean =>
  tool === CLAUDE_QUESTION_TOOL || tool === own;

/** Stands for a question while the text around it is read. */
const MARK = '\0';
const ANSWER = /^"(.*?)"(?=, $|\.(?:\s|$)|$| selected preview:| (?:user )?notes:)/s;
const NOTE = / notes: (.*?)(?:, |\. (?:You can now continue|Read the answers carefully).*)?$/s;

/** Reads `"question"="answer", …`. Nothing in it is escaped, so the questions are found by the call's own text. */
function answersInPairs(text: string, input: unknown): string[] {
  const questions = listOf(objectOf(input).questions).map(objectOf);
  const openings = questions.map(({ question }) => `"${stringOf(question)}"=`).toSorted((a, b) => b.length - a.length);
  const previews = textIn(questions.flatMap(({ options }) => listOf(options).map((each) => objectOf(each).preview)));
  // A preview is repeated beside its answer, where it could pose as another.
  if (text.includes(MARK) || previews.includes('"=')) return [];
  const opening = new RegExp(openings.map((each) => RegExp.escape(each)).join('|') || '"[^"]*"=', 'g');
  const [lead = '', ...parts] = text.replace(opening, MARK).split(MARK);
  // What is left of a question that was not recognised whole must not be read as an answer.
  if (lead.includes('"')) return [];
  return parts.flatMap((part) =>
    [ANSWER.exec(part)?.[1], previews.includes('notes:') ? '' : NOTE.exec(part)?.[1]].flatMap((each) => each || []),
  );
}

/** Empty when the user said nothing. */
export function answersTo({ input }: ToolCall, { text, is_error }: ToolResult): string {
  // The model can fill in the answers itself, and a client that asks nobody hands them back.
  if (is_error || textIn(objectOf(input).answers) !== '') return '';
  const record = parseJson(text);
  return (isObject(record) ? textIn([record.answers, record.notes]) : answersInPairs(text, input).join('\n')).trim();
}
