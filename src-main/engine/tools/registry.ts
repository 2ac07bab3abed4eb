import type { Subject } from '../facts.ts';
import type { Rulebook } from '../rules/rulebook.ts';

/** The tools on offer in a session. */
export class ToolRegistry {
  absorb(_subject: Subject, _rulebook: Rulebook): void {}
}
