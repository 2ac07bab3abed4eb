import type { KnownEvent, Sighting } from '../store/event-log.ts';

export type Join =
  /** This observer has reported this very occurrence before. */
  | { as: 'repeat'; event: KnownEvent }
  /** Another observer got there first. */
  | { as: 'witness'; event: KnownEvent }
  /** A fork's copy of an event that stays with the session it was forked from. */
  | { as: 'inherited'; event: KnownEvent }
  | { as: 'new' };

export interface Candidates {
  own: KnownEvent[];
  inherited: KnownEvent[];
  /** False for a call that already has its result. */
  isOpen: (event: KnownEvent) => boolean;
}

/** Decides whether a sighting is of an event that the log already has under the same key. */
export function join(
  { own: candidates, inherited, isOpen }: Candidates,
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
  // A call that is about to run is not an earlier one that has run, however alike they are.
  const joinable = candidates.filter((event) => isUnseen(event) && (!mustMatch || isOpen(event)));
  // What the proxy stopped never reached the client, so a later copy that passed is the likelier match.
  const unseen = joinable.find(({ stopped }) => !stopped) ?? joinable[0];
  if (unseen) return { as: 'witness', event: unseen };
  // The parent may have been seen by another observer only.
  const elder = stage === 'pending' ? undefined : inherited.find(isUnseen);
  return elder ? { as: 'inherited', event: elder } : { as: 'new' };
}
