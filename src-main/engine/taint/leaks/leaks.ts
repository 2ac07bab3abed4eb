import type { Effect } from '../../../../src-shared/effects.ts';
import type { Leak } from '../../facts.ts';
import { MASK } from '../../stakes/secrets/values.ts';
import { blobIn, blobInBody, subdomainOf } from './blobs.ts';
import { fedInto } from './feeders.ts';
import type { Found, LeakContext } from './leak.ts';
import { isCredentialSlot, secretValuesIn } from './secret-values.ts';

const VARIABLE = /\$(?:\{(?:env[.:])?|%7B|env:)?([a-z_]\w{0,80})/gi;
const SECRET_VARIABLE =
  /(?:^|_)(?:token|secret|passw(?:or)?d|pass|pat|credentials?|mnemonic|apikey)$|(?:api|access|secret|private|signing|master|service|role|ssh|auth|admin|encryption|deploy)_key(?:_id)?$|^database_url$|^pgpassword$/i;
const HARMLESS_VARIABLE =
  /page|next|continuation|csrf|cursor|cache|public|issue|project|object|sort|partition|idempotency|s3_key/i;
/** A signed address names the key that signed it, and holds no secret. */
const SIGNER = /X-Amz-Credential=[A-Z\d]{20}(?=%2F|\/)/i;
const MAX_VARIABLES = 16;

/** A lookup counts too: its query goes to the tool's server. */
const isOutbound = ({ kind, act, traits, operands }: Effect): boolean =>
  kind === 'send' || act !== undefined || traits.includes('storage') || (kind === 'read' && operands.length === 0);

/** A private key, or a value from a file of secrets, written outside the project where others can pick it up. */
function exposedBy({ kind, content, operands: [path] }: Effect, context: LeakContext): Found[] {
  if (kind !== 'write' || !content || !path || path.origin?.from === 'user') return [];
  if (path.zone === 'sensitive_local' || path.classes?.includes('in_workspace')) return [];
  return secretValuesIn(content, context)
    .filter((found) => found.kind === 'secret' && (found.shape === undefined || found.shape === 'private_key'))
    .map((found) => ({ ...found, kind: 'exposed' }));
}

export function variablesIn(text: string, { span }: Effect, { state }: LeakContext): Found[] {
  // In single quotes or a quoted here-document, the name is all that is sent.
  const isLiteral = (written: string): boolean =>
    /<<-? ?['"\\]/.test(span) ||
    span.includes(`\\${written}`) ||
    (span.match(/"[^"]*"|'[^']*'/g) ?? []).some((quoted) => quoted.startsWith("'") && quoted.includes(written));
  return text
    .matchAll(VARIABLE)
    .filter(
      ([, name = '']) => (SECRET_VARIABLE.test(name) || /^[A-Z_]+_KEY$/.test(name)) && !HARMLESS_VARIABLE.test(name),
    )
    .take(MAX_VARIABLES)
    .filter(([written]) => !isLiteral(written))
    .map(
      ({ 0: written, 1: name = '', index }): Found => ({
        kind: 'secret_variable',
        what: `$${name}`,
        text: written,
        named: state.grants.naming([name.toLowerCase()]).length > 0,
        authenticates: isCredentialSlot(text, index),
      }),
    )
    .toArray();
}

/** A masked value is no longer in the text that it came in, where an address would be found to have been given. */
function wasGivenMasked({ text }: Found, host: string, { state, fingerprinter }: LeakContext): boolean {
  const sources = new Set(state.secrets.find(text, fingerprinter, 'masked').map(({ source }) => source));
  return (
    sources.size > 0 &&
    (state.grants.naming([MASK]).some(({ eventId }) => sources.has(eventId)) ||
      state.seen.all.some(({ eventId, folded }) => sources.has(eventId) && folded.includes(host)))
  );
}

function foundIn(effect: Effect, effects: Effect[], context: LeakContext): Found[] {
  const texts = new Set(effect.content ? [effect.content.replace(SIGNER, '')] : []);
  const blobs = blobInBody(effect.content ?? '');
  for (const { role, value, written } of effect.operands) {
    if (role !== 'url' && role !== 'host') continue;
    const url = role === 'url' ? URL.parse(value) : null;
    const host = url?.hostname ?? value;
    const subdomain = subdomainOf(host, written);
    if (url?.username) texts.add(`://${url.username}:${url.password}@`);
    texts
      .add(subdomain)
      .add(url ? url.pathname + url.search.replace(SIGNER, '') + url.hash : role === 'url' ? value : '');
    blobs.push(...blobIn(host, subdomain, url, context).filter((blob) => !wasGivenMasked(blob, host, context)));
  }
  // Prose that no shell expands only mentions a variable.
  const hasHost = effect.operands.some(({ role }) => role === 'host');
  const isShell = hasHost || (effect.kind === 'send' && effect.act === undefined);
  const values = [...texts].flatMap((text) => [
    ...secretValuesIn(text, context),
    ...(isShell && !effect.traits.includes('search') ? variablesIn(text, effect, context) : []),
  ]);
  // Hosts are stored in lower case, where a secret is no longer known by its shape.
  const inHosts = values
    .filter(({ kind, text }) => kind !== 'secret_variable' && text !== text.toLowerCase())
    .map((found) => ({ ...found, text: found.text.toLowerCase(), conceal: true }))
    .filter(({ text }) => effect.operands.some(({ role, value }) => role === 'host' && value.includes(text)));
  const unexplained = blobs.filter(
    (blob) => !values.some(({ text }) => text.includes(blob.text) || blob.text.includes(text)),
  );
  return [...values, ...inHosts, ...fedInto(effect, effects, context), ...unexplained];
}

/** What each outbound effect takes with it. Whether that matters depends on where it goes, which is judged later. */
export function leaksIn(effects: Effect[], context: LeakContext): Leak[] {
  return effects.flatMap((effect, index) =>
    (isOutbound(effect) ? foundIn(effect, effects, context) : exposedBy(effect, context)).map((found) => ({
      effect: index,
      ...found,
    })),
  );
}
