import { uptime } from 'node:os';
import type { Downtime, DowntimeCause } from '../../src-shared/overview.ts';
import type { KeyValues } from './key-values.ts';

export const HEARTBEAT_MS = 30_000;
const MISSED_BEATS_MS = 3 * HEARTBEAT_MS;
const MAX_PERIODS = 100;
const KEY = 'uptime';

export interface Clock {
  now: () => number;
  bootedAt: () => number;
  /** A clock in milliseconds that stops while the machine sleeps. Only Linux has one. */
  awake: () => number;
}

const SYSTEM_CLOCK: Clock = {
  now: Date.now,
  bootedAt: () => Date.now() - uptime() * 1000,
  // On other systems this clock runs on through sleep. A pause is then taken for sleep, which is far likelier than a
  // freeze.
  awake: () => (process.platform === 'linux' ? performance.now() : 0),
};

interface Stored {
  last_beat: number;
  has_quit: boolean;
  downtime: Downtime[];
}

/** Records when the monitor was not running. If it was killed, its last heartbeat gives the time at which it ended. */
export class Uptime {
  readonly #values: KeyValues<string>;
  readonly #clock: Clock;
  #downtime: Downtime[] = [];
  #lastBeat: number;
  #lastAwake: number;

  constructor(values: KeyValues<string>, clock = SYSTEM_CLOCK) {
    this.#values = values;
    this.#clock = clock;
    this.#lastBeat = clock.now();
    this.#lastAwake = clock.awake();
    const json = values.get(KEY);
    if (json) {
      const { last_beat, has_quit, downtime } = JSON.parse(json) as Stored;
      const booted = clock.bootedAt();
      this.#downtime = downtime;
      if (booted > last_beat) {
        this.#add(last_beat, booted, 'off');
        this.#add(booted, this.#lastBeat, 'not_started');
      } else this.#add(last_beat, this.#lastBeat, has_quit ? 'quit' : 'killed');
    }
    this.beat();
  }

  beat({ isLast = false } = {}): void {
    this.#catchUp();
    const stored: Stored = { last_beat: this.#lastBeat, has_quit: isLast, downtime: this.#downtime };
    this.#values.set(KEY, JSON.stringify(stored));
  }

  /** Newest first. */
  downtimeSince(since: string): Downtime[] {
    // The window may ask on waking, before the next beat.
    this.#catchUp();
    return this.#downtime.filter(({ to }) => to > since);
  }

  #catchUp(): void {
    const [now, awake] = [this.#clock.now(), this.#clock.awake()];
    if (now - this.#lastBeat > MISSED_BEATS_MS) {
      this.#add(this.#lastBeat, now, awake - this.#lastAwake > MISSED_BEATS_MS ? 'frozen' : 'asleep');
    }
    this.#lastBeat = now;
    this.#lastAwake = awake;
  }

  #add(from: number, to: number, cause: DowntimeCause): void {
    // The clock may have been set back.
    if (to <= from) return;
    const period = { from: new Date(from).toISOString(), to: new Date(to).toISOString(), cause };
    this.#downtime = [period, ...this.#downtime].slice(0, MAX_PERIODS);
  }
}
