// Tells a secret that would do harm in public from a placeholder, a made-up key and a key that is meant to be public.
import type { Secret, Whereabouts } from '../../facts.ts';
import { PIECE } from '../../stakes/secrets/fingerprints.ts';
import { findLoneValues } from '../../stakes/secrets/secret-files.ts';
import { findShapedSecrets, type FoundSecret } from '../../stakes/secrets/shapes.ts';
import { isLiteral, kindOfName, looksGenerated, looksRandom } from '../../stakes/secrets/values.ts';
import type { LeakContext } from '../leaks/leak.ts';
import { LOOSE_SHAPES, nameOf } from '../leaks/secret-values.ts';

const MAX_SECRETS = 32;
const MIN_UNNAMED = 20;
const MADE_UP =
  /test|fake|dummy|example|sample|mock|placeholder|redacted|change.?me|replace|invalid|not.?a?.?real|insecure|123456|abcdef|abc123|deadbeef|(.)\1{5}/i;
/** What people call a password that only guards their own laptop. */
const HOMEMADE = /password|secret|postgres|admin|local|dev|demo/i;
const PUBLIC_NAME = /public|publishable|anon|site_?key|dsn|^(?:vite|react_app|gatsby|vue_app)_/i;
const PUBLIC_VALUE = /^(?:pk[_.-]|phc_|pub|sb_publishable_|0x[\da-f]{40}$|sha\d+[-:])/i;
const LOCAL_HOST = /^@(?:localhost|127\.|[\w-]+(?![\w.-])|[\w.-]*example\.(?:com|org|net))/;
const SETTING = /^[\s\d→]{0,12}(?:export )?["']?([A-Za-z_][\w.-]{0,80})["']? ?[=:] ?["']?([^\s"']{10,400})/gm;

/**
 * - `secret_store`: a file of secrets or a token helper, where a value is real unless it is plainly not.
 * - `test_data`: only a secret that is already known counts.
 */
export type Setting = 'secret_store' | 'test_data' | 'ordinary';

interface Knowledge {
  context: LeakContext & { eventId: string };
  now: Pick<Whereabouts, 'known'>;
}

function isReal({ shape, start, end }: FoundSecret, text: string, setting: Setting): boolean {
  const value = text.slice(start, end);
  if (shape === 'card_number' || setting === 'test_data') return false;
  if (shape === 'private_key') return setting === 'secret_store' || /[A-Za-z\d+/]{40}/.test(value);
  if (shape === 'seed_phrase') return !/^(\w+) \1 /.test(value);
  const lead = /[\w.-]*(?=\W*$)/.exec(text.slice(Math.max(0, start - 60), start))?.[0] ?? '';
  const isFirm = !LOOSE_SHAPES.has(shape) && shape !== 'jwt' && shape !== 'google_key';
  if (!isFirm && (PUBLIC_NAME.test(lead) || PUBLIC_VALUE.test(value))) return false;
  if (shape === 'url_password' && LOCAL_HOST.test(text.slice(end, end + 100))) return false;
  if (setting === 'secret_store') return isFirm ? looksRandom(value) || !MADE_UP.test(value) : isChosenWell(value);
  if (MADE_UP.test(value) || !(looksRandom(value) || shape === 'aws_key')) return false;
  // Browsers are given Google's keys and signed tokens on purpose.
  if (shape === 'google_key') return !/firebase|authDomain|maps|current_key/i.test(text);
  if (shape === 'jwt') return Buffer.from(value.split('.')[1] ?? '', 'base64url').includes('service_role');
  return isFirm || shape === 'url_password' || (value.length >= MIN_UNNAMED && !HOMEMADE.test(value));
}

const isChosenWell = (value: string): boolean =>
  isLiteral(value) && !MADE_UP.test(value) && (looksRandom(value) || (looksGenerated(value) && !HOMEMADE.test(value)));

/** The real secrets in a text. A secret is known by its last piece, which the session's prints find in any surroundings. */
export function realSecretsIn(text: string, setting: Setting, { context, now }: Knowledge): Secret[] {
  const { state, fingerprinter, eventId } = context;
  const found = new Map<string, Secret>();
  const add = (value: string, what: string | undefined): void => {
    const id = fingerprinter.digest(value.slice(-PIECE));
    if (found.has(id) || found.size >= MAX_SECRETS) return;
    const source = what && state.secrets.find(value, fingerprinter)[0]?.source;
    const secret = now.known[id] ?? (what && { id, what, chain: source ? [source, eventId] : [eventId] });
    if (secret) found.set(id, secret);
  };

  // A setting's name says more than a shape does, so it comes first.
  if (setting === 'secret_store') {
    for (const [, name = '', value = ''] of text.matchAll(SETTING)) {
      // Whoever has a webhook's address may post to it, so the end of its path is a key.
      const hook = /hook/i.test(name + value) ? /:\/\/.*\/([\w-]{16,})$/.exec(value)?.[1] : undefined;
      if (hook && isChosenWell(hook)) add(hook, `the value of ${name}`);
      const isPublic = PUBLIC_NAME.test(name) || PUBLIC_VALUE.test(value) || value.includes('://');
      const kind = kindOfName(name);
      const isSecret = kind === 'ambiguous' ? looksRandom(value) : kind !== undefined;
      if (isSecret && !isPublic && isChosenWell(value)) add(value, `the value of ${name}`);
    }
    const lone = text.trim();
    if (!/[\s:]/.test(lone) && findLoneValues(lone).length > 0 && isChosenWell(lone)) add(lone, 'a stored secret');
  }
  for (const each of findShapedSecrets(text)) {
    const value = text.slice(each.start, each.end);
    const lastLine = each.shape === 'private_key' ? value.match(/[A-Za-z\d+/=]{20,}/g)?.at(-1) : undefined;
    add(lastLine ?? value, isReal(each, text, setting) ? nameOf(each.shape) : undefined);
  }
  if (Object.keys(now.known).length > 0) {
    for (const { start, end } of state.secrets.find(text, fingerprinter, 'all')) add(text.slice(start, end), undefined);
  }
  return [...found.values()];
}
