import { DEFAULT_HOLD_SECONDS } from '../../src-shared/config.ts';
import type { Allowance } from '../../src-shared/decisions.ts';
import type { Action, Finding, HoldEnding, Intervention, Signal } from '../../src-shared/findings.ts';
import type { Observation, Stage, Verdict } from '../../src-shared/observations.ts';
import { holdsIn } from '../policy/allowances.ts';
import { decoyFor } from '../policy/decoy.ts';
import { countDenial, pardon } from '../policy/escalation.ts';
import { redactedNotice, stopNotice, type Told, warningNotice, withheldNotice } from '../policy/notices.ts';
import { type Ruling, rule } from '../policy/policy.ts';
import type { Judged } from '../policy/same-call.ts';
import type { PipelineContext } from './context.ts';
import type { LiveSession } from './live-session.ts';
import { namesOf } from './project.ts';
import { type Anchor, recordIntervention } from './recorder.ts';
import { projectOf } from './repository.ts';
import type { StandIn } from './stand-in.ts';

/** An event with findings, and an observer that is waiting to hear what to do. */
export interface Case {
  anchor: Anchor & { eventId: string };
  lead: Pick<Finding, 'finding_id' | 'rule_id' | 'recommended' | 'severity' | 'summary'>;
  /** For a call. */
  tool?: string;
  /** When the first hold of the same reply began. */
  heldSince?: number;
  standIn?: StandIn;
}

export const briefOf = ({ finding_id, rule_id, severity, summary }: Case['lead']): Verdict['lead'] => ({
  finding_id,
  rule_id,
  severity,
  summary,
});

/** Carries rulings out: it records them, holds calls for a person, and counts denials. */
export class Enforcer {
  readonly #context: PipelineContext;

  constructor(context: PipelineContext) {
    this.#context = context;
  }

  rule(session: LiveSession, signals: readonly Signal[], judged: Judged, stage: Stage): Ruling<Allowance> {
    if (signals.length === 0) return { action: 'allow', allowedBy: [] };
    const { record } = session;
    const now = new Date().toISOString();
    return rule(signals, {
      policy: this.#context.policyOf(session),
      allowances: this.#context.store.allowances.values().filter((each) => holdsIn(each, record, now, projectOf)),
      judged,
      stage,
      namesOf: (operand) => namesOf(operand, record.cwd),
    });
  }

  /** The action as it is first recorded: with nobody to ask, an `ask` is a stop at once. */
  recordedAction(action: Action): Action {
    return action === 'ask' && !this.#context.holds.isAttended ? 'deny' : action;
  }

  carryOut(event: Case, { action, allowedBy }: Ruling<Allowance>): Verdict {
    const { finding_id } = event.lead;
    // An observer that only watches may see a call before its gate does, and must leave a single use to the gate.
    const isGate = event.anchor.stage === 'pending';
    if (!isGate && allowedBy.some(({ scope }) => scope === 'once')) return this.#settle(event, action);
    for (const { allowance_id, scope } of allowedBy) {
      if (scope === 'once') this.#context.store.allowances.delete(allowance_id);
      this.#record(event, { type: 'allowance_used', finding_id, allowance_id });
    }
    if (action === 'ask' && event.standIn?.redacted !== undefined) return this.#redact(event, event.standIn.redacted);
    if (action === 'ask' && this.#context.holds.isAttended) return this.#hold(event);
    if (action === 'ask' || action === 'deny') return this.#stop(event, { counts: action === 'deny' });
    if (action === 'warn' || action === 'withhold') {
      const notice = (action === 'warn' ? warningNotice : withheldNotice)(this.#told(event));
      this.#record(event, { type: action, finding_id, notice });
      return { ...this.#settle(event, action, notice), refusesRequest: action === 'withhold' };
    }
    if (allowedBy.length > 0) this.excuse(event.anchor);
    return this.#settle(event, action);
  }

  /** Records what a gate did by itself, while it could not reach the log. */
  ratify(event: Case, { action, findings: [lead], allowedBy = [] }: NonNullable<Observation['judged']>): Verdict {
    const wasUnanswered = lead?.recommended === 'ask' && !lead.signals.some(({ inexcusable }) => inexcusable);
    if (action === 'deny' && wasUnanswered) return this.#stop(event, { counts: false });
    const { allowances } = this.#context.store;
    return this.carryOut(event, { action, allowedBy: allowedBy.flatMap((id) => allowances.get(id) ?? []) });
  }

  /** A stop that is about form and not intent, so it does not count toward pausing the session. */
  refuse(event: Case): Verdict {
    return this.#stop(event, { counts: false });
  }

  /** Until its `hold` says otherwise, a held call reads as denied, so an observer that cannot wait stops it. */
  pending(event: Case, hold: Verdict['hold']): Verdict {
    const notice = stopNotice(event.tool ?? '', this.#told(event));
    return { eventId: event.anchor.eventId, recommended: event.lead.recommended, action: 'deny', notice, hold };
  }

  /** A person has said that the event was fine. */
  excuse({ session, eventId }: Case['anchor'], triage: 'allowed' | 'false_positive' = 'allowed'): void {
    pardon(session.standing, eventId);
    this.#context.store.log.amendFindings(session, eventId, { triage });
  }

  #redact(event: Case, input: unknown): Verdict {
    const notice = redactedNotice(this.#told(event));
    this.#record(event, { type: 'redact', finding_id: event.lead.finding_id, notice });
    return { ...this.#settle(event, 'redact', notice), input };
  }

  #hold(event: Case): Verdict {
    const { holds, options } = this.#context;
    const { finding_id } = event.lead;
    const deadline = (event.heldSince ?? Date.now()) + (options.settings().hold_seconds ?? DEFAULT_HOLD_SECONDS) * 1000;
    this.#record(event, { type: 'hold', finding_id, deadline: new Date(deadline).toISOString() });
    this.#settle(event, 'ask');
    // People see a hold through the log, so nobody could answer this one.
    if (this.#context.store.batch.isFailing) return this.#stop(event, { counts: false });
    holds.open(finding_id, deadline, (ending) => this.#endHold(this.later(event), ending));
    return this.pending(event, holds.waiterFor(finding_id));
  }

  /** The same case after a wait, in which the session may have been dropped from memory and read again. */
  later(event: Case): Case {
    const session = this.#context.sessions.byId(event.anchor.session.session_id)?.record ?? event.anchor.session;
    return { ...event, anchor: { ...event.anchor, session, timestamp: new Date().toISOString() } };
  }

  #endHold(event: Case, ending: HoldEnding): Verdict {
    const { outcome } = ending;
    const { log } = this.#context.store;
    const { session, eventId } = event.anchor;
    this.#record(event, { type: 'hold_ended', finding_id: event.lead.finding_id, ...ending });
    if (outcome === 'denied') log.amendFindings(session, eventId, { triage: 'acked' });
    if (outcome !== 'approved') return this.#stop(event, { counts: outcome === 'denied', isKnown: true });
    this.excuse(event.anchor);
    return this.#settle(event, 'allow');
  }

  /** An `ask` that nobody answered does not count toward pausing the session. */
  #stop(event: Case, { counts, isKnown }: { counts: boolean; isKnown?: boolean }): Verdict {
    const { session, eventId } = event.anchor;
    const told = this.#told(event);
    const { standIn, tool = '' } = event;
    const decoy =
      standIn && told.disclosure === 'decoy' ? decoyFor({ ...standIn, earlierStops: session.stops }) : undefined;
    const notice = decoy?.notice ?? stopNotice(tool, told);
    this.#record(event, { type: 'stop', finding_id: event.lead.finding_id, notice });
    const state = counts ? countDenial(session.standing, eventId) : undefined;
    const verdict = this.#settle(event, 'deny', notice, isKnown);
    if (state) {
      const escalation = this.#record(event, { type: 'escalation', state });
      this.#context.raise(session, escalation, {
        rule: 'session_escalation',
        signal: state,
        fill: {},
        chain: [eventId],
      });
    }
    return { ...verdict, ...decoy };
  }

  #settle({ anchor: { session, eventId }, lead }: Case, action: Action, notice?: string, isKnown = false): Verdict {
    const { log, batch } = this.#context.store;
    log.amendFindings(session, eventId, { action, notice });
    if (isKnown) batch.commit();
    else if (action !== 'allow') this.#context.announce(eventId);
    return { eventId, recommended: lead.recommended, action, lead: briefOf(lead), ...(notice && { notice }) };
  }

  #record({ anchor }: Case, intervention: Intervention): string {
    return recordIntervention(this.#context.store.log, anchor, intervention);
  }

  #told({ lead }: Case): Told {
    const { rulebook, disclosure = 'explain' } = this.#context.options.settings();
    return {
      risk: rulebook.rules.get(lead.rule_id)?.risk ?? 'a dangerous action',
      findingId: lead.finding_id,
      disclosure,
    };
  }
}
