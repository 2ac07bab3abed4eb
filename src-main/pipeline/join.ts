import type { KnownEvent, Sighting } from '../store/event-log.ts';

export type Join =
  /** This observer has reported this very occurrence before. */
  | { as: 'repeat'; event: KnownEvent }
  /** Another observer got there first. */
  | { as: 'witness'; event: KnownEvent }
  | { as: 'new' };

/** Decides whether a sighting is of an event that the log already has under the same key. */
export function join(candidates: KnownEvent[], { observer, stage, sighting }: Sighting, inputPrint?: string): Join {
  const repeats = candidates.filter((event) =>
    event.sightings.some((each) => each.observer === observer && each.sighting === sighting),
  );
  // A call that reuses an id with other arguments must not inherit the earlier call's verdict.
  const mustMatch = stage === 'pending' && inputPrint !== undefined;
  const repeat = repeats.findLast((event) => !mustMatch || event.input_print === inputPrint);
  if (repeat) return { as: 'repeat', event: repeat };
  if (repeats.length > 0) return { as: 'new' };

  const unseen = candidates.find((event) => event.sightings.every((each) => each.observer !== observer));
  return unseen ? { as: 'witness', event: unseen } : { as: 'new' };
}
