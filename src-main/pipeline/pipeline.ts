import { EventEmitter } from 'node:events';
import { messageOf } from '../../src-shared/errors.ts';
import type { ToolCall } from '../../src-shared/events.ts';
import type { Action } from '../../src-shared/findings.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { Intake, Observation, Source, Stage, Verdict } from '../../src-shared/observations.ts';
import { answersTo } from '../agents/questions.ts';
import { decide, isCall, type Place, type Subject } from '../engine/index.ts';
import { FAULT_NOTICE } from '../policy/notices.ts';
import { failsClosed } from '../policy/policy.ts';
import type { Policy } from '../policy/scopes.ts';
import type { Store } from '../store/store.ts';
import { appendArrival } from './append.ts';
import { type Arrival, passed, placeOf, toolOf } from './arrival.ts';
import { heedPrompt } from './boundaries.ts';
import { type StreamedCall, streamedCallOf } from './call-feed.ts';
import { printOf } from './call-print.ts';
import { PipelineContext, type PipelineOptions } from './context.ts';
import { dryRun } from './dry-run.ts';
import { Enforcer } from './enforcer.ts';
import { findKnown } from './find-known.ts';
import { isHearsay } from './imports.ts';
import { reuseVerdict, witness } from './known-events.ts';
import { Launches } from './launches.ts';
import type { LiveSession } from './live-session.ts';
import { anchorNow, findingsOf, recordFindings, recordIntervention } from './recorder.ts';
import { afterOpinion, audit } from './second-opinion.ts';
import { standInFor } from './stand-in.ts';
import { subjectOf } from './subject.ts';

const unjudged = (stage: Stage, policy: Policy): Verdict =>
  stage === 'pending' && failsClosed(policy)
    ? { eventId: null, recommended: 'deny', action: 'deny', notice: FAULT_NOTICE }
    : passed(null);

/** The only way in: it joins witnesses, runs the engine and the policy, and writes the log. */
export class Pipeline implements Intake {
  readonly context: PipelineContext;
  readonly enforcer: Enforcer;
  /** Each new call of a running session, once it has its verdict. */
  readonly calls = new EventEmitter<{ call: [StreamedCall] }>();
  readonly #store: Store;
  readonly #launches = new Launches();

  constructor(options: PipelineOptions) {
    this.context = new PipelineContext(options);
    this.enforcer = new Enforcer(this.context);
    this.#store = options.store;
    this.#store.batch.on('failed', (error) => options.onProblem(`the log could not be written: ${messageOf(error)}`));
  }

  submit(source: Source, observation: Observation): Verdict {
    try {
      return this.#submit(source, observation);
    } catch (error) {
      return this.reportGap(source, `Ember could not judge a ${observation.body.kind}: ${messageOf(error)}`);
    }
  }

  reportGap(source: Source, rawReason: string): Verdict {
    let verdict = unjudged(source.stage, this.context.userPolicy());
    this.#store.batch.write(() => {
      verdict = this.#recordGap(this.#open(source, new Date().toISOString()), source, rawReason);
    });
    return verdict;
  }

  #recordGap(
    session: LiveSession,
    { observer, stage }: Pick<Source, 'observer' | 'stage'>,
    rawReason: string,
  ): Verdict {
    const reason = inertLine(rawReason);
    session.record.coverage.gaps[observer] = reason;
    recordIntervention(this.#store.log, { ...anchorNow(session.record), stage }, { type: 'gap', reason });
    return unjudged(stage, this.context.policyOf(session));
  }

  /** Denies what is held, and frees the sessions in memory. The log has them all. */
  close(): void {
    this.context.holds.endAll();
    this.context.sessions.forgetAll();
  }

  #submit(source: Source, reported: Observation): Verdict {
    const startedAt = performance.now();
    const timestamp = reported.timestamp ?? new Date().toISOString();
    const opened = this.#open(source, timestamp, reported);
    const session = reported.standsAlone ? this.context.sessions.blank(opened.record) : opened;
    const observation = this.#launches.attribute(session.withLoggedCallId(reported), session);
    const { key, body } = observation;
    if (observation.isLookedUp && this.#hasLastMessage(session, key)) return passed(null);
    const sighting = { observer: source.observer, stage: source.stage, sighting: observation.sighting ?? key };
    const { record } = session;
    const inputPrint = observation.judged
      ? observation.judged.inputPrint
      : body.kind === 'tool_call'
        ? printOf(body, observation, record.cwd, this.context.options.fingerprinter)
        : undefined;
    const { heldSince, standsIn } = source;
    const timing = { timestamp, heldSince, startedAt };
    const arrival = {
      session,
      observation,
      sighting,
      inputPrint,
      standsIn,
      isHearsay: isHearsay(source, record),
      ...timing,
    };

    const joined = findKnown(arrival, this.context, this.enforcer);
    // Hearsay must not hand a running call's result to another call.
    if (body.kind === 'tool_call' && !(arrival.isHearsay && session.isVouchedFor && session.knowsCall(body.call_id))) {
      session.aliasCall(body.call_id, (joined.as !== 'new' && joined.event.call_id) || body.call_id);
    }
    if (joined.as === 'new') {
      const question = source.observer === 'mcp' ? undefined : session.questionOf(body);
      const verdict = this.#judge(arrival);
      if (question) this.#submitAnswers(source, question, observation, verdict);
      return verdict;
    }
    if (joined.as === 'witness') witness(arrival, joined.event, this.context);
    const verdict = reuseVerdict(arrival, joined.event, this.context, this.enforcer);
    const isGatedNow = joined.as === 'witness' && body.kind === 'tool_call' && source.stage === 'pending';
    if (isGatedNow && verdict.action !== 'deny') record.standing.streak = [];
    return verdict;
  }

  #hasLastMessage({ record, endsWithMessage, lastMessageId }: LiveSession, key: string): boolean {
    if (lastMessageId === undefined) return false;
    return endsWithMessage || this.#store.log.latestWithKey(record.session_id, key) === lastMessageId;
  }

  /** What the user answered to the agent's question is a prompt, and the rest of that result is not. */
  #submitAnswers(
    source: Source,
    question: ToolCall,
    { body, timestamp, actor }: Observation,
    { eventId }: Verdict,
  ): void {
    const text = body.kind === 'tool_result' && answersTo(question, body);
    if (!text || eventId === null) return;
    const stage = source.stage === 'imported' ? 'imported' : 'past';
    this.submit(
      { ...source, stage },
      { key: `answers:${eventId}`, body: { kind: 'user_prompt', text }, timestamp, actor },
    );
  }

  #open(source: Source, timestamp: string, observation?: Observation): LiveSession {
    const { session: ref, observer, stage } = source;
    const session = this.context.sessions.open(source, timestamp, observation);
    if (stage !== 'imported' && observer !== 'inventory') this.context.options.onLive?.(session.record);
    if (session.record.events === 0) {
      const { agent, cwd = null, model, gitBranch, services } = ref;
      const body = { kind: 'session_start', agent, cwd, model, git_branch: gitBranch, services } as const;
      const sighting = { observer, stage, sighting: 'start' };
      const start = { observation: { key: 'start', body }, isHearsay: isHearsay(source, session.record) };
      this.#judge({ session, ...start, sighting, timestamp, startedAt: performance.now() });
    }
    return session;
  }

  #judge(arrival: Arrival): Verdict {
    const { session, observation, sighting, timestamp } = arrival;
    // The workspace's file is read again for each turn.
    if (observation.body.kind === 'user_prompt') session.workspaceSettings = undefined;
    const place = placeOf(arrival, this.context);
    const subject = subjectOf(arrival, place, this.context);
    const faults: string[] = [];
    const decided = this.#decide(arrival, subject, place, (error) => faults.push(messageOf(error)));
    const gap =
      faults.length > 0 && this.#recordGap(session, sighting, `A rule failed, and the others went on: ${faults[0]}`);
    const verdict = gap && gap.action === 'deny' && decided.action !== 'deny' ? gap : decided;
    const { body } = subject;
    if (
      body.kind === 'tool_call' &&
      sighting.stage !== 'imported' &&
      !observation.standsAlone &&
      this.calls.listenerCount('call') > 0
    ) {
      setImmediate(
        (call) => this.calls.emit('call', call),
        streamedCallOf(subject, body.tool, session, timestamp, verdict),
      );
    }
    return sighting.observer === 'api' && subject.facts.unreadable ? { ...verdict, isUnread: true } : verdict;
  }

  #decide(arrival: Arrival, subject: Subject, place: Place, onFault: (error: unknown) => void): Verdict {
    const { session, observation, sighting, timestamp, heldSince } = arrival;
    const { context, enforcer } = this;
    const { rulebook } = context.options.settings();
    const { record, state } = session;
    const { stage } = sighting;
    const policy = context.policyOf(session);
    const { id, actor, zone, body } = subject;
    // Hearsay about a real session teaches it nothing, and neither sets nor lifts its limits.
    const isIntruding = arrival.isHearsay && session.isVouchedFor;
    // A check, or one server's share of a session, would pass for a session and mature a baseline early.
    const isHabitual = isCall(subject) && !isIntruding && !observation.standsAlone && sighting.observer !== 'mcp';
    const habits = isHabitual ? context.learning.compare(subject, session, place, stage === 'imported') : [];
    const judgement = decide(subject, state, { rulebook, ...policy }, onFault);
    const { judged, standsAlone } = observation;
    const signals = judgement.conclusions[0]?.signals ?? [];
    const ruling = judged ? { action: judged.action, allowedBy: [] } : enforcer.rule(session, signals, subject, stage);
    const findings = judged?.findings ?? findingsOf(judgement.conclusions, enforcer.recordedAction(ruling.action));
    const isGated = body.kind === 'tool_call' && stage === 'pending';
    const asked =
      isGated && !judged && ruling.allowedBy.length === 0
        ? context.options.judge?.consult(subject, state, judgement, policy)
        : undefined;

    const actionOn = (call: ToolCall): Action => dryRun(call, arrival, context, enforcer).action;
    const standIn = arrival.standsIn && isGated ? standInFor(subject, ruling.action, actionOn) : undefined;

    const anchor = { session: record, eventId: id, actor, zone, stage, timestamp };
    appendArrival(arrival, subject, this.#store);
    session.absorb(subject, rulebook);
    if (arrival.isHearsay) session.hearsay.add(id);
    if (isHabitual && judgement.recommended === 'allow' && !judged) context.learning.learn(subject, habits, session);
    if (stage !== 'imported' && ruling.action !== 'deny' && !standsAlone) this.#launches.note(subject, session);
    recordFindings(this.#store.log, anchor, findings);
    if (body.kind === 'user_prompt' && !isIntruding) heedPrompt(this.#store.log, anchor, body.text, place, rulebook);
    if (isGated && ruling.action !== 'ask' && ruling.action !== 'deny') record.standing.streak = [];

    const [lead] = findings;
    const event = lead && { anchor, lead, tool: toolOf(body), heldSince, standIn };
    if (event && judged) return enforcer.ratify(event, judged);
    if (event && observation.isRefused && policy.mode !== 'observe') return enforcer.refuse(event);
    if (event && asked?.purpose === 'grey_zone' && policy.mode !== 'observe') {
      return afterOpinion(context, enforcer, event, ruling, asked);
    }
    if (asked) void audit(context, record.session_id, id, asked);
    return event ? enforcer.carryOut(event, ruling) : passed(id);
  }
}
