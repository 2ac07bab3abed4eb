import type { EventBody } from '../../../../src-shared/events.ts';
import type { Facts } from '../../facts.ts';
import type { Masker } from './masking.ts';
import { namesSecretFile } from './secret-files.ts';
import { kindOfName, MASK } from './values.ts';

export interface Stored<Body extends EventBody = EventBody> {
  body: Body;
  facts: Facts;
}

/** The kinds of leak whose text is the secret itself. */
const VALUES = new Set(['secret', 'possible_secret', 'exposed']);
const PRINTED_VARIABLE = /\b(?:(?:echo|printf)\b[^\n;|&]{0,80}?\$(?:\{|env:)?|printenv )(\w{1,80})/g;

const writesSecretFile = ({ facts }: Stored): boolean =>
  (facts.effects ?? []).some(
    ({ kind, operands }) => kind === 'write' && operands.some(({ zone }) => zone === 'sensitive_local'),
  );

function commandOf({ body }: Stored): string {
  if (body.kind !== 'tool_call') return '';
  const named = Object.entries(body.input ?? {}).filter(([name]) => /^(?:command|cmd|glob|include)$|path$/.test(name));
  return named.flatMap(([, value]) => [value].flat().filter((word) => typeof word === 'string')).join(' ');
}

function printsSecrets(call: Stored): boolean {
  const printed = commandOf(call).matchAll(PRINTED_VARIABLE);
  const effects = call.facts.effects ?? [];
  return (
    effects.some(({ traits }) => traits.includes('reveals_secrets')) ||
    printed.some(([, name = '']) => kindOfName(name))
  );
}

function withoutValues<Holder extends Pick<Facts, 'leaks'>>(holder: Holder, masker: Masker): Holder {
  if (!holder.leaks) return holder;
  const leaks = holder.leaks.map((leak) => {
    if (!leak.conceal && !VALUES.has(leak.kind)) return leak;
    if (leak.conceal) masker.conceal(leak.text);
    else masker.learn(leak.text);
    return { ...leak, text: MASK };
  });
  return { ...holder, leaks };
}

/**
 * The one way from a raw event to what may be stored. A secret that any field gives away is masked in every field,
 * whatever the fields are. `call` is the call that a result answers.
 */
export function maskEvent<Body extends EventBody>(event: Stored<Body>, masker: Masker, call?: Stored): Stored<Body> {
  if (writesSecretFile(event) || (call && (writesSecretFile(call) || namesSecretFile(commandOf(call))))) {
    masker.expect('settings');
    masker.expect('lone values');
  }
  if (call && printsSecrets(call)) masker.expect('lone values');
  const facts = withoutValues(event.facts, masker);
  const config = facts.config && { config: withoutValues(facts.config, masker) };
  return masker.value({ body: event.body, facts: { ...facts, ...config } });
}
