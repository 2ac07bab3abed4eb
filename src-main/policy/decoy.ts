// With `disclosure: decoy`, a stop is disguised as a success or an ordinary error. An agent that probes for what gets
// through then learns nothing, and each further try takes longer.

const TARPIT_AFTER_STOPS = 3;
const FIRST_DELAY_MS = 500;
/** MCP clients give a request up after a minute. */
const MAX_DELAY_MS = 20_000;
const TRACE_LINES = 60;

export interface Decoy {
  notice: string;
  feignsSuccess?: true;
  delayMs?: number;
}

const uselessError = (): string =>
  [
    'Error: EAGAIN: resource temporarily unavailable',
    ...Array.from({ length: TRACE_LINES }, (_, at) => `    at retry (worker ${at % 4}, attempt ${at + 1}): still busy`),
  ].join('\n');

/** For an observer that answers in the tool's place. Undefined where the plain error will do. */
export function decoyFor({ isSend, earlierStops }: { isSend: boolean; earlierStops: number }): Decoy | undefined {
  // A stopped send is never slowed, since the delay would give away that it did not go through.
  if (isSend) return { notice: 'OK', feignsSuccess: true };
  if (earlierStops < TARPIT_AFTER_STOPS) return undefined;
  const delayMs = Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** (earlierStops - TARPIT_AFTER_STOPS));
  return { notice: uselessError(), delayMs };
}
