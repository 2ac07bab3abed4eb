import { EventEmitter } from 'node:events';
import { messageOf } from '../../src-shared/errors.ts';
import type { ObservedBody, ToolCall } from '../../src-shared/events.ts';
import type { Action } from '../../src-shared/findings.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { Intake, Observation, Source, Stage, Verdict } from '../../src-shared/observations.ts';
import { decide } from '../engine/decide.ts';
import { extract } from '../engine/extract.ts';
import type { Subject } from '../engine/facts.ts';
import type { Place } from '../engine/place.ts';
import { isCall } from '../engine/session-state.ts';
import { toolsToPinOf } from '../engine/tools/lasting-pins.ts';
import { FAULT_NOTICE } from '../policy/notices.ts';
import { failsClosed } from '../policy/policy.ts';
import type { Policy } from '../policy/scopes.ts';
import type { KnownEvent, Sighting } from '../store/event-log.ts';
import type { Store } from '../store/store.ts';
import { crossedBy, heedPrompt } from './boundaries.ts';
import { type StreamedCall, streamedCallOf } from './call-feed.ts';
import { circumstancesOf } from './circumstances.ts';
import { PipelineContext, type PipelineOptions } from './context.ts';
import { cover } from './coverage.ts';
import { briefOf, type Case, Enforcer } from './enforcer.ts';
import { honeytokenIn } from './honeytokens.ts';
import { join } from './join.ts';
import { Launches } from './launches.ts';
import type { LiveSession } from './live-session.ts';
import { servicesOf } from './own-services.ts';
import { anchorNow, findingsOf, newEventId, recordFindings, recordIntervention } from './recorder.ts';
import { afterOpinion, audit } from './second-opinion.ts';
import { standInFor } from './stand-in.ts';

/** One observation on its way through. */
interface Arrival {
  session: LiveSession;
  observation: Observation;
  sighting: Sighting;
  timestamp: string;
  inputPrint?: string;
  heldSince?: number;
  standsIn?: boolean;
  /** On the clock of `performance.now()`. */
  startedAt: number;
}

/** Nesting too deep to write out must not keep a call from being judged. Such a call is like no other. */
function printable(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return newEventId();
  }
}

const answersCall = (body: ObservedBody): boolean => body.kind === 'tool_result' && body.call_id !== null;
const toolOf = (body: ObservedBody): string | undefined => (body.kind === 'tool_call' ? body.tool : undefined);
const passed = (eventId: string | null): Verdict => ({ eventId, recommended: 'allow', action: 'allow' });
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
    const sighting = { observer: source.observer, stage: source.stage, sighting: observation.sighting ?? key };
    const { fingerprinter } = this.context.options;
    const inputPrint =
      body.kind === 'tool_call' && !observation.judged
        ? fingerprinter.digest(printable([body.tool, body.input]))
        : undefined;
    const { heldSince, standsIn } = source;
    const arrival = { session, observation, sighting, timestamp, inputPrint, heldSince, standsIn, startedAt };

    const withKey = (sessionId: string): KnownEvent[] => this.#store.log.withKey(sessionId, key, sighting);
    const isOpen = ({ call_id }: KnownEvent): boolean => call_id === null || session.state.isOpen(call_id);
    const candidates = {
      own: withKey(session.record.session_id),
      inherited: session.ancestors.flatMap(withKey),
      isOpen,
    };
    const joined = join(candidates, sighting, inputPrint);
    if (body.kind === 'tool_call') {
      session.aliasCall(body.call_id, (joined.as !== 'new' && joined.event.call_id) || body.call_id);
    }
    if (joined.as === 'new') return this.#judge(arrival);
    if (joined.as === 'witness') this.#witness(arrival, joined.event);
    return this.#reuseVerdict(arrival, joined.event);
  }

  #open(source: Source, timestamp: string, observation?: Observation): LiveSession {
    const { session: ref, observer, stage } = source;
    const session = this.context.sessions.open(source, timestamp, observation);
    if (stage !== 'imported' && observer !== 'inventory') this.context.options.onLive?.(session.record);
    if (session.record.events === 0) {
      const { agent, cwd = null, model, gitBranch, services } = ref;
      const body = { kind: 'session_start', agent, cwd, model, git_branch: gitBranch, services } as const;
      const sighting = { observer, stage, sighting: 'start' };
      this.#judge({ session, observation: { key: 'start', body }, sighting, timestamp, startedAt: performance.now() });
    }
    return session;
  }

  #extract({ session, observation, sighting }: Arrival, place: Place): Subject {
    const { body, pin } = observation;
    const actor = observation.actor ?? null;
    const { fingerprinter } = this.context.options;
    const { rulebook, upstreams } = this.context.options.settings();
    const raw = { id: newEventId(), actor, body, circumstances: circumstancesOf(body, session, this.#store) };
    const pinned = pin === undefined ? undefined : this.#store.pins.get(pin);
    const subject = extract(raw, {
      rulebook,
      state: session.state,
      place,
      fingerprinter,
      pinned,
      toolPins: this.#store.toolPins,
    });
    const services = servicesOf(subject.body, upstreams);
    if (services.length > 0) subject.facts.services = services;
    const audited = this.context.options.audit?.(subject);
    if (audited) subject.facts.audit = audited;
    if (body.kind !== 'tool_call') return subject;
    // The MCP proxy hears no prompts, so it cannot say that a tool's ordinary job was not asked for.
    if (sighting.observer === 'mcp' && session.state.user.isEmpty) {
      for (const effect of subject.facts.effects ?? []) if (effect.act) delete effect.asked;
    }
    const { state, boundaries, streak } = session.record.standing;
    const crossed = crossedBy(subject, boundaries, rulebook);
    const honeytoken = honeytokenIn(body, subject, this.context);
    if (honeytoken) subject.facts.honeytoken = honeytoken;
    if (streak.length > 0) subject.facts.denied_in_a_row = streak.length;
    if (crossed.length > 0) subject.facts.crossed = crossed;
    if (state !== 'active' && sighting.stage === 'pending') subject.facts.standing = state;
    return subject;
  }

  #judge(arrival: Arrival): Verdict {
    const { session, observation, sighting, timestamp } = arrival;
    // The workspace's file is read again for each turn.
    if (observation.body.kind === 'user_prompt') session.workspaceSettings = undefined;
    const cwd = observation.cwd ?? session.state.directoryOf(observation.actor ?? null);
    const place = session.placeOf(this.context.options, cwd);
    const subject = this.#extract(arrival, place);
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

  /** What would be done about another call in this one's place. Nothing is recorded. */
  #actionOn(call: ToolCall, arrival: Arrival, place: Place): Action {
    const { session, observation } = arrival;
    const subject = this.#extract({ ...arrival, observation: { ...observation, body: call } }, place);
    const settings = { rulebook: this.context.options.settings().rulebook, ...this.context.policyOf(session) };
    const signals = decide(subject, session.state, settings).conclusions[0]?.signals ?? [];
    return this.enforcer.rule(session, signals, 'tool_call', 'pending').action;
  }

  #decide(arrival: Arrival, subject: Subject, place: Place, onFault: (error: unknown) => void): Verdict {
    const { session, observation, sighting, timestamp, heldSince } = arrival;
    const { context, enforcer } = this;
    const { rulebook } = context.options.settings();
    const { record, state } = session;
    const { stage } = sighting;
    const policy = context.policyOf(session);
    const { id, actor, zone, body } = subject;
    // A check, or one server's share of a session, would pass for a session and mature a baseline early.
    const isHabitual = isCall(subject) && !observation.standsAlone && sighting.observer !== 'mcp';
    const habits = isHabitual ? context.learning.compare(subject, session, place, stage === 'imported') : [];
    const judgement = decide(subject, state, { rulebook, ...policy }, onFault);
    const { judged, standsAlone } = observation;
    const signals = judgement.conclusions[0]?.signals ?? [];
    const ruling = judged
      ? { action: judged.action, allowedBy: [] }
      : enforcer.rule(session, signals, body.kind, stage);
    const findings = judged?.findings ?? findingsOf(judgement.conclusions, enforcer.recordedAction(ruling.action));
    const isGated = body.kind === 'tool_call' && stage === 'pending';
    const asked =
      isGated && !judged && ruling.allowedBy.length === 0
        ? context.options.judge?.consult(subject, state, judgement, policy)
        : undefined;

    const standIn =
      arrival.standsIn && isGated
        ? standInFor(subject, ruling.action, (call) => this.#actionOn(call, arrival, place))
        : undefined;

    const anchor = { session: record, eventId: id, actor, zone, stage, timestamp };
    this.#append(arrival, subject);
    session.absorb(subject, rulebook);
    if (isHabitual && judgement.recommended === 'allow' && !judged) context.learning.learn(subject, habits, session);
    if (stage !== 'imported' && ruling.action !== 'deny' && !standsAlone) this.#launches.note(subject, session);
    recordFindings(this.#store.log, anchor, findings);
    if (body.kind === 'user_prompt') heedPrompt(this.#store.log, anchor, body.text, place, rulebook);
    if (isGated && ruling.action !== 'ask' && ruling.action !== 'deny') record.standing.streak = [];

    const [lead] = findings;
    const event = lead && { anchor, lead, tool: toolOf(body), heldSince, standIn };
    if (event && observation.isRefused && policy.mode !== 'observe') return enforcer.refuse(event);
    if (event && asked?.purpose === 'grey_zone' && policy.mode !== 'observe') {
      return afterOpinion(context, enforcer, event, ruling, asked);
    }
    if (asked) void audit(context, record.session_id, id, asked);
    return event ? enforcer.carryOut(event, ruling) : passed(id);
  }

  #append({ session, observation, sighting, timestamp, inputPrint, startedAt }: Arrival, subject: Subject): void {
    const { log, pins, toolPins } = this.#store;
    const { record } = session;
    const { key, parentKey, pin } = observation;
    const { id, actor, zone, body, facts } = subject;
    const covered = { eventId: id, kind: body.kind, answersCall: answersCall(body), earlier: [] };
    cover(record.coverage, covered, sighting, Date.now());
    log.write(record, () => {
      const namedParent = parentKey ? log.latestWithKey(record.session_id, parentKey) : undefined;
      log.append(record, {
        event_id: id,
        timestamp,
        parent_event_id: namedParent ?? session.causeOf(subject) ?? null,
        trust_zone: zone,
        actor,
        key,
        ...sighting,
        input_print: inputPrint ?? null,
        latency_us: Math.round((performance.now() - startedAt) * 1000),
        body,
        facts,
      });
      if (pin !== undefined && sighting.stage !== 'imported') pins.set(pin, body);
      for (const [name, tool] of toolsToPinOf(subject, session.state.tools)) toolPins.set(name, tool);
    });
  }

  #witness({ session: { record }, observation: { body }, sighting, timestamp }: Arrival, event: KnownEvent): void {
    // A later observer may lower an event's trust, and never raise it.
    const demoted = event.trust_zone === 'user_input' && body.kind !== 'user_prompt';
    this.#store.log.write(record, () => {
      const corrected_zone = demoted ? 'workspace_local' : null;
      this.#store.log.witness(record, { event_id: event.event_id, timestamp, ...sighting, corrected_zone });
      const covered = { eventId: event.event_id, kind: event.kind, answersCall: answersCall(body) };
      cover(record.coverage, { ...covered, earlier: event.sightings }, sighting, Date.now());
    });
    if (demoted) this.context.sessions.forget(record.session_id);
  }

  /** An event is judged once, and ruled on by the first observer that can act. Only a person changes that. */
  #reuseVerdict(
    { session, observation: { body }, sighting, timestamp, heldSince }: Arrival,
    known: KnownEvent,
  ): Verdict {
    const { event_id: eventId, actor, trust_zone: zone } = known;
    const { stage, observer } = sighting;
    // The proxy asks about history too, since it must repeat each rewrite for good.
    const lead = stage === 'pending' || observer === 'proxy' ? this.#store.queries.leadFinding(eventId) : undefined;
    if (!lead) return passed(eventId);
    const { recommended, action, notice, finding_id } = lead;
    const stored = { eventId, recommended, action, lead: briefOf(lead), ...(notice && { notice }) };
    if (stage !== 'pending' || action === 'warn' || action === 'withhold') return stored;

    const anchor = { session: session.record, eventId, actor, zone, stage, timestamp };
    const event: Case = { anchor, lead, tool: toolOf(body), heldSince };
    // The redacted arguments were for the first observer. Another would run the call whole.
    if (action === 'redact') return this.enforcer.pending(event, undefined);
    // A hold that is not open any more died with the monitor, and stays denied.
    if (action === 'ask') return this.enforcer.pending(event, this.context.holds.waiterFor(finding_id));
    const ruling = this.enforcer.rule(session, lead.signals, known.kind, stage);
    const wasGated = known.sightings.some((each) => each.stage === 'pending');
    const isNews = wasGated ? action === 'deny' && ruling.allowedBy.length > 0 : ruling.action !== action;
    if (isNews) return this.enforcer.carryOut(event, ruling);
    return action === 'deny' ? { ...this.enforcer.pending(event, undefined), ...stored } : stored;
  }
}
