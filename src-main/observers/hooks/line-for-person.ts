import { inertLine } from '../../../src-shared/inert-text.ts';
import type { FinalVerdict } from '../../../src-shared/observations.ts';

const MAX_REASON = 400;

/** What the agent's terminal shows of a verdict. The reason is the finding's own sentence, so its secrets are masked. */
export function lineForPerson({ action, lead, notice = '' }: FinalVerdict): string {
  if (!lead) return notice;
  const reason = inertLine(lead.summary, MAX_REASON);
  if (action === 'deny') {
    return `Ember stopped this call. ${reason} To allow it, run "ember-agent allow ${lead.finding_id}" and have the agent try again.`;
  }
  const done = action === 'warn' ? 'warned the agent about this result' : 'withheld this result from the agent';
  return `Ember ${done}. ${reason} For the details, run "ember-agent explain ${lead.finding_id}".`;
}
