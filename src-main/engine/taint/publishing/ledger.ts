// Where the session's secrets lie. `extract` works out what an event changes, and this folds those changes.
import type { ToolResult } from '../../../../src-shared/events.ts';
import type { Subject, Whereabouts } from '../../facts.ts';

const MAX_ENTRIES = 1000;
const MAX_OPEN_CALLS = 32;
const REFUSED = /\b(?:denied|rejected|blocked|refused|stopped|cancell?ed|not allowed)\b|doesn't want to/i;
const EXITED = /exit(?:ed with)? code/i;
/** The line that git prints for a new commit. */
export const COMMITTED = /^\[[^\]\n]+ ([\da-f]{7,40})\] /m;
const NOT_COMMITTED = /^(?:nothing (?:added )?to commit|no changes added to commit)/m;

export const PARTS = ['known', 'files', 'lists', 'branches', 'checkouts', 'builds', 'published'] as const;
type Part = (typeof PARTS)[number];
type Changes = Partial<Record<Part, Record<string, unknown>>>;

/** The parts of a call's changes that its result shows not to have come about. */
function failedParts({ text, is_error }: ToolResult, call: Subject): readonly Part[] {
  const effects = call.facts.effects ?? [];
  const opening = text.slice(0, 300);
  const isOneAct =
    effects.length <= 1 || effects.every(({ via }) => call.body.kind === 'tool_call' && via === call.body.tool);
  if (is_error && (isOneAct || (REFUSED.test(opening) && !EXITED.test(opening)))) return PARTS;
  const commits = effects.some(({ via }) => via === 'git commit');
  const isUncommitted = commits && !COMMITTED.test(text) && (is_error || NOT_COMMITTED.test(text));
  return [...(isUncommitted ? (['branches'] as const) : []), ...(is_error ? (['published'] as const) : [])];
}

export class SecretLedger {
  readonly now: Whereabouts = {
    known: {},
    files: {},
    lists: {},
    branches: {},
    checkouts: {},
    builds: {},
    published: {},
  };
  /** What each call without a result has replaced, by event. */
  readonly #replaced = new Map<string, Changes>();
  /** Whether the latest change comes from a call that may not have run yet, so that the disk cannot show it. */
  isAhead = false;

  /**
   * A call counts at once, since the next may be judged before its result comes, and is taken back if it failed. One that
   * would publish a secret is likely to be stopped, so it counts only once it has run.
   */
  absorb({ id, body, facts }: Subject, call: Subject | undefined): void {
    if (body.kind === 'tool_call') {
      if (!facts.whereabouts || facts.exposures) return;
      this.#replaced.set(id, this.#apply(facts.whereabouts));
      if (this.#replaced.size > MAX_OPEN_CALLS) this.#replaced.delete(this.#replaced.keys().next().value ?? '');
      this.isAhead = true;
      return;
    }
    if (body.kind === 'tool_result' || body.kind === 'user_prompt') this.isAhead = false;
    if (body.kind === 'tool_result' && call?.facts.whereabouts) {
      const { whereabouts, exposures, effects = [] } = call.facts;
      // A stop comes back as an error, in the words of whoever stopped it.
      const isStopped = exposures && body.is_error && !COMMITTED.test(body.text);
      const replaced =
        exposures && !isStopped && effects.length > 0 ? this.#apply(whereabouts) : this.#replaced.get(call.id);
      this.#apply(Object.fromEntries(failedParts(body, call).map((part) => [part, replaced?.[part]])));
      this.#replaced.delete(call.id);
    }
    if (facts.whereabouts) this.#apply(facts.whereabouts);
  }

  /** Returns the changes that would take these back. */
  #apply(changes: Changes): Changes {
    const replaced: Changes = {};
    for (const part of PARTS) {
      if (!changes[part]) continue;
      const entries: Record<string, unknown> = this.now[part];
      replaced[part] = Object.fromEntries(Object.keys(changes[part]).map((key) => [key, entries[key]]));
      for (const [key, value] of Object.entries(changes[part])) {
        delete entries[key];
        if (value !== undefined) entries[key] = value;
      }
      for (const key of Object.keys(entries).slice(0, -MAX_ENTRIES)) delete entries[key];
    }
    return replaced;
  }
}
