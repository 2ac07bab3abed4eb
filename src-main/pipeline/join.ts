import type { KnownEvent, Sighting } from '../store/event-log.ts';

export type Join =
  /** This observer has reported this very occurrence before. */
  | { as: 'repeat'; event: KnownEvent }
  /** Another observer got there first. */
  | { as: 'witness'; event: KnownEvent }
  /** A fork's copy of an event that stays with the session it was forked from. */
  | { as: 'inherited'; event: KnownEvent }
  | { as: 'new' };

/** Decides whether a sighting is of an event that the log already has under the same key. */
export function join(
  candidates: KnownEvent[],
  inherited: KnownEvent[],
  { observer, stage, sighting }: Sighting,
  inputPrint?: string,
): Join {
  const isSameSighting = (event: KnownEvent): boolean =>
    event.sightings.some((each) => each.observer === observer && each.sighting === sighting);
  const isUnseen = (event: KnownEvent): boolean => event.sightings.every((each) => each.observer !== observer);
  const repeats = candidates.filter(isSameSighting);
  // A call that reuses an id with other arguments must not inherit the earlier call's verdict.
  const mustMatch = stage === 'pending' && inputPrint !== undefined;
  const repeat = repeats.findLast((event) => !mustMatch || event.input_print === inputPrint);
  if (repeat) return { as: 'repeat', event: repeat };
  if (repeats.length > 0) return { as: 'new' };

  const copied = mustMatch ? undefined : inherited.find(isSameSighting);
  if (copied) return { as: 'inherited', event: copied };
  const unseen = candidates.find(isUnseen);
  if (unseen) return { as: 'witness', event: unseen };
  // The parent may have been seen by another observer only.
  const elder = stage === 'pending' ? undefined : inherited.find(isUnseen);
  return elder ? { as: 'inherited', event: elder } : { as: 'new' };
}
