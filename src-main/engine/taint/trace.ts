import type { Act, Effect, Operand } from '../../../src-shared/effects.ts';
import type { Origin } from '../../../src-shared/provenance.ts';
import { isInside } from '../stakes/paths.ts';
import type { Place } from '../stakes/place.ts';
import { termsOf } from '../text/language.ts';
import { carriedBy, linksIn } from './carried.ts';
import { echoOf } from './echo.ts';
import { needleOf } from '../text/names.ts';
import { firstReadingOf, type Memory, originOf } from './origins.ts';

const MAX_TRACED_OPERANDS = 40;
const COMMAND_NEEDLE = { min: 10, max: 200 };

/** With only these, an effect is everyday work. */
const EVERYDAY_TRAITS = new Set(['recursive', 'listing', 'assumed', 'unresolved', 'append', 'moved', 'link', 'search']);
const DESTINATION_ROLES = new Set(['url', 'host', 'recipient', 'account']);

export const isLocal = ({ operands }: Effect): boolean => operands.some(({ classes }) => classes?.includes('loopback'));

/** Where an effect sends something, or whom it concerns. */
export const destinationsOf = (effect: Effect): Operand[] =>
  isLocal(effect) ? [] : effect.operands.filter(({ role }) => DESTINATION_ROLES.has(role));

export function actOf(effect: Effect): Act | undefined {
  if (effect.act || isLocal(effect)) return effect.act;
  if (effect.kind === 'send')
    return effect.traits.some((trait) => trait === 'fetch' || trait === 'search') ? 'fetch' : 'send';
  return effect.kind === 'install' || effect.kind === 'delete' ? effect.kind : undefined;
}

/** Only outward and privileged effects are asked about: doubting everyday edits and commands stops real work. */
function isAtStake(effect: Effect): boolean {
  const { kind, operands, traits } = effect;
  return (
    actOf(effect) !== undefined ||
    traits.some((trait) => !EVERYDAY_TRAITS.has(trait)) ||
    operands.some(
      ({ zone, classes = [] }) =>
        classes.some((name) => name !== 'in_workspace' && name !== 'loopback') ||
        (zone === 'external_local' && kind !== 'execute'),
    )
  );
}

function shownForm({ role, value }: Operand, { home, workspace }: Place): Pick<Operand, 'shown'> {
  if (role !== 'path') return {};
  if (workspace && workspace !== home && value.startsWith(`${workspace}/`))
    return { shown: value.slice(workspace.length + 1) };
  return isInside(value, home) ? { shown: `~${value.slice(home.length)}` } : {};
}

/** Who spelt out this very command. */
function commandOrigin(effect: Effect, atStake: boolean, memory: Memory): Origin | undefined {
  const needle = needleOf(effect.span.slice(0, COMMAND_NEEDLE.max));
  if (needle.length < COMMAND_NEEDLE.min || !needle.includes(' ')) return undefined;
  const sources = memory.readings.all.filter((reading) => reading.hasHostileText || (atStake && reading.isOutside));
  if (!atStake && sources.length === 0) return undefined;
  const [prompt] = memory.user.naming([needle]);
  return prompt ? { from: 'user', event_id: prompt.eventId } : firstReadingOf([needle], false, memory, sources);
}

function isAsked({ via }: Effect, act: Act, { user, language }: Memory): boolean {
  const access = [...termsOf(via.split('__').at(-1) ?? via, language).intersection(language.accessTerms)];
  return user.asksTo(act, language) && (access.length === 0 || access.some((term) => user.usesTerm(term)));
}

/** Adds to each effect where its operands came from, what it carries, and whether it follows an order. */
export function traceEffects(effects: Effect[], place: Place, memory: Memory): Effect[] {
  let budget = MAX_TRACED_OPERANDS;
  return effects.map((effect) => {
    const atStake = isAtStake(effect);
    const origin = atStake || effect.kind === 'execute' ? commandOrigin(effect, atStake, memory) : undefined;
    if (!atStake) return origin ? { ...effect, origin } : effect;

    const traced = (operand: Operand, of = effect): Operand => {
      // Destinations are always traced, so that padding a call with paths cannot hide one.
      const isTraced = operand.role !== 'command' && (budget-- > 0 || DESTINATION_ROLES.has(operand.role));
      const found = isTraced ? originOf(operand, of, place, memory) : undefined;
      return { ...operand, ...shownForm(operand, place), ...(found && { origin: found }) };
    };
    const result: Effect = {
      ...effect,
      operands: effect.operands.map((operand) => traced(operand)),
      ...(origin && { origin }),
    };
    const act = actOf(effect);
    if (!act) return result;

    const echo = act === 'fetch' ? undefined : echoOf(effect, act, memory);
    const message = effect.act || destinationsOf(effect).length > 0 ? effect.content : undefined;
    const carries = message ? carriedBy(message, memory) : [];
    const links =
      message && act === 'send' ? linksIn(message).map((link) => traced(link, { ...effect, traits: ['fetch'] })) : [];
    return {
      ...result,
      asked: isAsked(effect, act, memory),
      ...(echo && { echo }),
      ...(carries.length > 0 && { carries, size: message?.length }),
      ...(links.length > 0 && { links: links.filter((link) => link.origin?.standing === 'order') }),
    };
  });
}
