import { randomUUID } from 'node:crypto';
import type { Mode } from '../../src-shared/config.ts';
import { messageOf } from '../../src-shared/errors.ts';
import type { ObservedBody } from '../../src-shared/events.ts';
import { ALERT_SEVERITIES, type Action, type Finding } from '../../src-shared/findings.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { Change } from '../../src-shared/monitor-api.ts';
import type { Intake, Observation, Source, Verdict } from '../../src-shared/observations.ts';
import { type DecisionSettings, decide } from '../engine/decide.ts';
import { extract } from '../engine/extract.ts';
import type { Place } from '../engine/place.ts';
import type { Fingerprinter } from '../engine/secrets/fingerprints.ts';
import { homeOf, placeOf } from '../engine/session-place.ts';
import { toolsToPinOf } from '../engine/tools/lasting-pins.ts';
import { actionOf, FAULT_NOTICE, failsClosed, stopNotice } from '../policy/policy.ts';
import type { KnownEvent, Sighting } from '../store/event-log.ts';
import type { SessionRecord } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { circumstancesOf } from './circumstances.ts';
import { cover } from './coverage.ts';
import { join } from './join.ts';
import type { LiveSession } from './live-session.ts';
import { LiveSessions } from './live-sessions.ts';
import { type Anchor, findingsOf, recordFindings, recordIntervention } from './recorder.ts';

export interface PipelineOptions {
  store: Store;
  settings(): DecisionSettings & { mode: Mode };
  fingerprinter: Fingerprinter;
  /** The home folder of sessions that name none. */
  home: string;
  followLinks: Place['followLinks'];
  onChange(change: Change): void;
  onProblem(line: string): void;
  /** Hears of every step of a running session, on the way to its verdict. */
  onLive?(session: Pick<SessionRecord, 'session_id' | 'agent' | 'cwd'>): void;
}

/** One observation on its way through. */
interface Arrival {
  session: LiveSession;
  observation: Observation;
  sighting: Sighting;
  timestamp: string;
  inputPrint: string | undefined;
}

type Grounds = Pick<Finding, 'finding_id' | 'rule_id' | 'recommended'>;

const answersCall = (body: ObservedBody): boolean => body.kind === 'tool_result' && body.call_id !== null;

/** The only way in: it joins witnesses, runs the engine and the policy, and writes the log. */
export class Pipeline implements Intake {
  readonly #options: PipelineOptions;
  readonly #store: Store;
  readonly #sessions: LiveSessions;

  constructor(options: PipelineOptions) {
    this.#options = options;
    this.#store = options.store;
    this.#sessions = new LiveSessions(this.#store, () => options.settings().rulebook);
    this.#store.batch.on('failed', (error) => {
      this.#sessions.forgetAll();
      options.onProblem(`the log could not be written: ${messageOf(error)}`);
    });
  }

  submit(source: Source, observation: Observation): Verdict {
    try {
      return this.#submit(source, observation);
    } catch (error) {
      return this.reportGap(source, `Ember could not judge a ${observation.body.kind}: ${messageOf(error)}`);
    }
  }

  reportGap(source: Source, rawReason: string): Verdict {
    const reason = inertLine(rawReason);
    this.#store.batch.write(() => {
      const timestamp = new Date().toISOString();
      const { record: session } = this.#open(source, timestamp);
      const { stage } = source;
      const anchor: Anchor = { session, eventId: null, actor: null, zone: 'workspace_local', stage, timestamp };
      this.#store.log.write(session, () => {
        session.coverage.gaps[source.observer] = reason;
        recordIntervention(this.#store.log, anchor, { type: 'gap', reason });
      });
    });
    const { mode, paranoia } = this.#options.settings();
    return source.stage === 'pending' && failsClosed(mode, paranoia)
      ? { eventId: null, recommended: 'deny', action: 'deny', notice: FAULT_NOTICE }
      : { eventId: null, recommended: 'allow', action: 'allow' };
  }

  /** Frees the sessions in memory. The log has them all. */
  close(): void {
    this.#sessions.forgetAll();
  }

  #submit(source: Source, reported: Observation): Verdict {
    const timestamp = reported.timestamp ?? new Date().toISOString();
    const session = this.#open(source, timestamp, reported);
    const observation = session.withLoggedCallId(reported);
    const { key, body } = observation;
    const sighting = { observer: source.observer, stage: source.stage, sighting: observation.sighting ?? key };
    const inputPrint =
      body.kind === 'tool_call' && !observation.judged
        ? this.#options.fingerprinter.digest(JSON.stringify([body.tool, body.input]))
        : undefined;
    const arrival = { session, observation, sighting, timestamp, inputPrint };

    const withKey = (sessionId: string): KnownEvent[] => this.#store.log.withKey(sessionId, key);
    const joined = join(withKey(session.record.session_id), session.ancestors.flatMap(withKey), sighting, inputPrint);
    if (body.kind === 'tool_call') {
      session.aliasCall(body.call_id, (joined.as !== 'new' && joined.event.call_id) || body.call_id);
    }
    if (joined.as === 'new') return this.#judge(arrival);
    if (joined.as === 'witness') this.#witness(arrival, joined.event);
    return this.#reuseVerdict(arrival, joined.event);
  }

  #open(source: Source, timestamp: string, observation?: Observation): LiveSession {
    const { session: ref, observer, stage } = source;
    const session = this.#sessions.open(source, timestamp, observation);
    if (stage !== 'imported' && observer !== 'inventory') this.#options.onLive?.(session.record);
    if (session.record.events === 0) {
      const { agent, cwd = null, model, gitBranch } = ref;
      const body = { kind: 'session_start', agent, cwd, model, git_branch: gitBranch } as const;
      const sighting = { observer, stage, sighting: 'start' };
      this.#judge({ session, observation: { key: 'start', body }, sighting, timestamp, inputPrint: undefined });
    }
    return session;
  }

  #judge({ session, observation, sighting, timestamp, inputPrint }: Arrival): Verdict {
    const { log, pins, toolPins } = this.#store;
    const { record, state } = session;
    const { fingerprinter, followLinks, home } = this.#options;
    const settings = this.#options.settings();
    const { key, body, parentKey, pin, actor = null } = observation;

    const place = placeOf(
      { home: record.home ?? homeOf(record.cwd, home), workspace: record.cwd },
      observation.cwd ?? state.directoryOf(actor),
      followLinks,
    );
    const raw = { id: randomUUID(), actor, body, circumstances: circumstancesOf(body, session, this.#store) };
    const pinned = pin === undefined ? undefined : pins.get(pin);
    const subject = extract(raw, { rulebook: settings.rulebook, state, place, fingerprinter, pinned, toolPins });
    const toolsToPin = toolsToPinOf(subject, state.tools);
    const judgement = decide(subject, state, settings);
    const action = observation.judged?.action ?? this.#actionOn(judgement.recommended, body, sighting);
    const findings = observation.judged?.findings ?? findingsOf(judgement, action);
    const verdict = this.#verdict(subject.id, body, findings[0], action);
    const namedParent = parentKey ? log.withKey(record.session_id, parentKey).at(-1)?.event_id : undefined;
    const parent = namedParent ?? session.causeOf(subject) ?? null;
    session.absorb(subject, settings.rulebook);

    const anchor = {
      session: record,
      eventId: subject.id,
      actor,
      zone: subject.zone,
      stage: sighting.stage,
      timestamp,
    };
    log.write(record, () => {
      log.append(record, {
        event_id: subject.id,
        timestamp,
        parent_event_id: parent,
        trust_zone: subject.zone,
        actor,
        key,
        ...sighting,
        input_print: inputPrint ?? null,
        body: subject.body,
        facts: subject.facts,
      });
      const covered = { eventId: subject.id, kind: body.kind, answersCall: answersCall(body), earlier: [] };
      cover(record.coverage, covered, sighting, Date.now());
      if (pin !== undefined && sighting.stage !== 'imported') pins.set(pin, subject.body);
      for (const [name, tool] of toolsToPin) toolPins.set(name, tool);
      recordFindings(log, anchor, findings);
      this.#recordStop(anchor, findings[0], verdict);
    });
    if (action !== 'allow') this.#announce(subject.id);
    return verdict;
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
    if (demoted) this.#sessions.forget(record.session_id);
  }

  /** An event is judged once. Only an observer that can stop it may still turn an alert into a stop. */
  #reuseVerdict({ session, observation: { body }, sighting, timestamp }: Arrival, event: KnownEvent): Verdict {
    const { log, queries } = this.#store;
    const eventId = event.event_id;
    const lead = sighting.stage === 'pending' ? queries.findings({ event_id: eventId }).at(-1) : undefined;
    if (!lead) return { eventId, recommended: 'allow', action: 'allow' };
    const wasGated = event.sightings.some(({ stage }) => stage === 'pending');
    const action = wasGated ? lead.action : this.#actionOn(lead.recommended, body, sighting);
    const verdict = this.#verdict(eventId, body, lead, action);
    if (action === 'deny' && lead.action !== 'deny') {
      const anchor = { session: session.record, eventId, actor: event.actor, zone: event.trust_zone, timestamp };
      log.write(session.record, () => {
        log.amendAction(eventId, action);
        this.#recordStop({ ...anchor, stage: sighting.stage }, lead, verdict);
      });
      this.#store.batch.commit();
    }
    return verdict;
  }

  #actionOn(recommended: Finding['recommended'], body: ObservedBody, { stage }: Sighting): Action {
    return actionOf(recommended, { mode: this.#options.settings().mode, stage, isCall: body.kind === 'tool_call' });
  }

  #verdict(eventId: string, body: ObservedBody, lead: Grounds | undefined, action: Action): Verdict {
    const verdict = { eventId, recommended: lead?.recommended ?? 'allow', action };
    if (action !== 'deny' || !lead || body.kind !== 'tool_call') return verdict;
    const risk = this.#options.settings().rulebook.rules.get(lead.rule_id)?.risk ?? 'a dangerous action';
    return { ...verdict, notice: stopNotice(body.tool, risk, lead.finding_id) };
  }

  #recordStop(anchor: Anchor, lead: Grounds | undefined, { notice }: Verdict): void {
    if (lead && notice)
      recordIntervention(this.#store.log, anchor, { type: 'stop', finding_id: lead.finding_id, notice });
  }

  /** Commits first, so that a stop is on disk before anyone hears of it. One event raises one alert. */
  #announce(eventId: string): void {
    this.#store.batch.commit();
    const finding = this.#store.queries.findings({ event_id: eventId }).at(-1);
    if (finding && ALERT_SEVERITIES.includes(finding.severity)) this.#options.onChange({ type: 'alert', finding });
  }
}
