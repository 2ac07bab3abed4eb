import type { Subject } from '../facts.ts';

const MAX_STEPS = 40;

export type Step = Pick<Subject, 'id' | 'facts'>;

/** The latest calls that did more than read the workspace, whichever subagent made them. */
export class Trail {
  readonly steps: Step[] = [];

  absorb({ id, body, zone, facts }: Subject): void {
    if (body.kind !== 'tool_call') return;
    const isNotable =
      zone !== 'workspace_local' ||
      facts.result_zone === 'untrusted_tool_output' ||
      facts.effects?.some(({ kind }) => kind !== 'read');
    if (isNotable && this.steps.push({ id, facts }) > MAX_STEPS) this.steps.shift();
  }
}
