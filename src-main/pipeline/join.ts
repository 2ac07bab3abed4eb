import type { KnownEvent, Sighting } from '../store/event-log.ts';
import { partsOf } from './call-print.ts';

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

/**
 * A call that is about to run takes no verdict but its own. One that has run is only being put on record, and there
 * a client's tidying of the arguments must not make two calls of one.
 */
function isSameCall(event: KnownEvent, { observer, stage }: Sighting, inputPrint: string): boolean {
  const [known, reported] = [partsOf(event.input_print), partsOf(inputPrint)];
  if (known.act === reported.act) return true;
  if (stage === 'pending') return false;
  const observers = event.sightings.map((each) => each.observer);
  if (known.act === undefined || observer === 'proxy' || observers.includes('proxy')) return true;
  return !known.isCode && !reported.isCode && !observers.includes('api');
}

/** Decides whether a sighting is of an event that the log already has under the same key. */
export function join({ own, inherited, isOpen }: Candidates, seen: Sighting, inputPrint?: string): Join {
  const { observer, stage, sighting } = seen;
  const isSameSighting = (event: KnownEvent): boolean =>
    event.sightings.some((each) => each.observer === observer && each.sighting === sighting);
  const isUnseen = (event: KnownEvent): boolean => event.sightings.every((each) => each.observer !== observer);
  const candidates = own.filter((event) => inputPrint === undefined || isSameCall(event, seen, inputPrint));
  const repeat = candidates.findLast(isSameSighting);
  if (repeat) return { as: 'repeat', event: repeat };

  const isAboutToRun = stage === 'pending' && inputPrint !== undefined;
  const copied = isAboutToRun || own.some(isSameSighting) ? undefined : inherited.find(isSameSighting);
  if (copied) return { as: 'inherited', event: copied };
  // A call that is about to run is not an earlier one that has run, however alike they are.
  const joinable = candidates.filter((event) => isUnseen(event) && (!isAboutToRun || isOpen(event)));
  // What the proxy stopped never reached the client, so a later copy that passed is the likelier match.
  const unseen = joinable.find(({ stopped }) => !stopped) ?? joinable[0];
  if (unseen) return { as: 'witness', event: unseen };
  // The parent may have been seen by another observer only.
  const elder = stage === 'pending' ? undefined : inherited.find(isUnseen);
  return elder ? { as: 'inherited', event: elder } : { as: 'new' };
}
