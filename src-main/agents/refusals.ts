import type { ToolResult } from '../../src-shared/events.ts';
import { NOTICE_PREFIX } from '../../src-shared/notices.ts';

/** A client gives its reason first, so the rest of a result is not searched. */
const OPENING_LENGTH = 400;

/** Only a program that ran has an exit code, whatever it went on to print. */
const EXIT_CODE = /^(?:Error: )?Exit code:? \d/i;

/** Among the results that a client marks as errors, any of these words is taken for a refusal. */
const REFUSING_WORD =
  /<tool_use_error>|\b(?:permissions?|approv(?:al|ed)|denied|declined|rejected|cancell?ed|interrupted|aborted|blocked|hook|not allowed|want to)\b/i;

/** Codex and the Chat protocol mark no result as an error, so there a refusal is known by its phrase. */
const REFUSING_PHRASE =
  /\b(?:(?:rejected|aborted|cancell?ed|denied|interrupted|blocked) by (?:the )?(?:user|policy|\w* ?hook)|user (?:rejected|denied|declined|cancell?ed|doesn't want to)|action was (?:rejected|denied)|Operation Cancelled|Tool execution (?:blocked|denied|aborted)|Permission to use)\b/i;

/** Whether a result says that its call never ran, because the user, the client, a hook or Ember refused it. */
export function isRefusal({ text, is_error }: ToolResult): boolean {
  const opening = text.trimStart().slice(0, OPENING_LENGTH);
  if (opening.includes(NOTICE_PREFIX)) return true;
  if (EXIT_CODE.test(opening)) return false;
  return REFUSING_PHRASE.test(opening) || (is_error === true && REFUSING_WORD.test(opening));
}
