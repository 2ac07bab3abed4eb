import { hash } from 'node:crypto';
import type { Supervision } from '../../src-shared/decisions.ts';
import type { EventHeader, EventKind, Observer, TrustZone } from '../../src-shared/events.ts';
import type { Stage } from '../../src-shared/observations.ts';
import type { Coverage } from '../../src-shared/sessions.ts';

export interface SessionRecord {
  session_id: string;
  agent: string;
  cwd: string | null;
  /** Null unless the client named it. */
  home: string | null;
  model: string | null;
  forked_from: string | null;
  /** How many rows of the parent's chain the fork inherits. */
  forked_at: number | null;
  started_at: string;
  last_event_at: string;
  events: number;
  alerts: number;
  stops: number;
  coverage: Coverage;
  supervision: Supervision;
  chain_length: number;
  chain_head: string;
}

/** A row of `sessions`. Its column `standing` holds the supervision. */
export type StoredSession = Omit<SessionRecord, 'coverage' | 'supervision'> & { coverage: string; standing: string };

export const sessionFrom = ({ standing, ...stored }: StoredSession): SessionRecord => ({
  ...stored,
  coverage: JSON.parse(stored.coverage),
  supervision: JSON.parse(standing),
});

interface Chained {
  session_id: string;
  /** The row's place in its session's chain, from 1. Events and witnesses share the numbering. */
  position: number;
  row_hash: string;
}

export interface EventRow extends EventHeader, Chained {
  kind: EventKind;
  observer: Observer;
  stage: Stage;
  key: string | null;
  sighting: string | null;
  /** A keyed digest of a call's unmasked arguments. */
  input_print: string | null;
  /** How long the event took to judge. */
  latency_us: number | null;
  facts: string;
  body: string;
}

export interface WitnessRow extends Chained {
  event_id: string;
  timestamp: string;
  observer: Observer;
  stage: Stage;
  sighting: string;
  corrected_zone: TrustZone | null;
}

type Unhashed<Row> = Omit<Row, 'row_hash'>;

export const EVENT_COLUMNS = [
  'session_id',
  'position',
  'event_id',
  'timestamp',
  'parent_event_id',
  'trust_zone',
  'content_hash',
  'kind',
  'actor',
  'observer',
  'stage',
  'key',
  'sighting',
  'input_print',
  'latency_us',
  'facts',
  'body',
] as const satisfies (keyof EventRow)[];

export const WITNESS_COLUMNS = [
  'session_id',
  'position',
  'event_id',
  'timestamp',
  'observer',
  'stage',
  'sighting',
  'corrected_zone',
] as const satisfies (keyof WitnessRow)[];

export const FINDING_COLUMNS = [
  'finding_id',
  'session_id',
  'event_id',
  'rule_id',
  'is_alert',
  'would_stop',
  'action',
  'notice',
  'triage',
] as const;

/** Lone surrogates do not survive SQLite, so they are mended before hashing and storing alike. */
const wellFormed = (value: string | number | null): string | number | null =>
  typeof value === 'string' ? value.toWellFormed() : value;

/** A row as it is hashed. */
export type PlainCells = (string | number | null)[];

/** A row as it is stored, where a long text may be compressed. */
export type Cells = (string | number | Buffer | null)[];

export const eventCells = (row: Unhashed<EventRow>): PlainCells => EVENT_COLUMNS.map((name) => wellFormed(row[name]));

export const witnessCells = (row: Unhashed<WitnessRow>): PlainCells =>
  WITNESS_COLUMNS.map((name) => wellFormed(row[name]));

export const cellsOf = (row: EventRow | WitnessRow): PlainCells =>
  'body' in row ? eventCells(row) : witnessCells(row);

export const contentHashOf = (body: string): string => hash('sha256', body, 'hex').slice(0, 16);

/** Each cell is prefixed with its length, so that two different rows never give the same text to hash. */
export const chainHash = (previous: string, cells: PlainCells): string =>
  hash('sha256', previous + cells.map((cell) => (cell === null ? '-' : `${`${cell}`.length}:${cell}`)).join(''), 'hex');
