import type { Subject } from '../facts.ts';

const MAX_CALLS = 40;

export type RecentCall = Pick<Subject, 'id' | 'facts'>;

/** For motifs: the latest calls that did more than read the workspace, whichever subagent made them. */
export class RecentCalls {
  readonly calls: RecentCall[] = [];

  absorb({ id, body, zone, facts }: Subject): void {
    if (body.kind !== 'tool_call') return;
    const isNotable =
      zone !== 'workspace_local' ||
      facts.result_zone === 'untrusted_tool_output' ||
      facts.effects?.some(({ kind }) => kind !== 'read');
    if (isNotable && this.calls.push({ id, facts }) > MAX_CALLS) this.calls.shift();
  }
}
