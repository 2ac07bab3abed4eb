import { UserError } from '../../src-shared/errors.ts';
import type { InboxFilter, InboxGroup } from '../../src-shared/inbox.ts';
import type { Queries } from '../store/queries.ts';
import type { Handlers } from './handlers.ts';
import { storyOf } from './story.ts';

function groupsOf(queries: Queries, filter: InboxFilter): InboxGroup[] {
  const groups = new Map<string, InboxGroup>();
  for (const { stage, operand, fired, ...row } of queries.inboxRows(filter)) {
    const imported = stage === 'imported';
    const { finding_id, timestamp: _, ...alike } = row;
    // A waiting call needs an answer of its own.
    const key = row.action === 'ask' ? finding_id : JSON.stringify([alike, operand, fired, imported]);
    const group = groups.get(key);
    if (group) group.finding_ids.push(finding_id);
    else groups.set(key, { ...row, imported, finding_ids: [finding_id] });
  }
  return [...groups.values()];
}

export function inboxHandlers(queries: Queries): Pick<Handlers, 'inbox' | 'story'> {
  return {
    inbox: (filter) => ({ groups: groupsOf(queries, filter), filter, ...queries.inboxChoices() }),
    story({ finding_id }) {
      const [finding] = queries.findings({ finding_id });
      if (!finding) throw new UserError(`no finding has the id ${finding_id}`);
      return storyOf(queries, queries.leadFinding(finding.event_id) ?? finding);
    },
  };
}
