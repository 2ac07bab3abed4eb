import { parse } from 'tldts';
import { plainText } from '../../text/reveal.ts';
import { decodings } from './disguises.ts';
import type { Found, LeakContext } from './leak.ts';

const RUN = /[\w+-]{16,}/g;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
const DIGEST_LENGTHS = new Set([32, 40, 56, 64, 96, 128]);
const MIN_RANDOM = 24;
/** Ids in one case, such as ULIDs, run to 32 characters. */
const MIN_RANDOM_IN_ONE_CASE = 33;
/** A body, or a field of one, that is nothing but a long run. */
const PACKED_VALUE = /(?<=^|=|": ?")[\w+/-]{80,200}/gm;
const MAX_RUNS = 64;

/** How often the text changes between lower case, capitals and digits. Words and names seldom do. */
function churn(text: string): number {
  return (text.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0) / text.length;
}

function isBlob(run: string, isHost: boolean): boolean {
  if (!/^\d+$/.test(run) && decodings(run).some((text) => /[a-z]{3}|\d{4}/i.test(text))) return true;
  const core = run.replace(UUID, '').replace(/^0x/, '');
  const longest = core.split(/[-_+]/).reduce((best, part) => (part.length > best.length ? part : best));
  if (/^[\da-f]+$/i.test(longest)) return longest.length > 32 && (isHost || !DIGEST_LENGTHS.has(longest.length));
  const isMixed = /[A-Z]/.test(longest) && /[a-z]/.test(longest);
  if (isMixed) return core.length >= MIN_RANDOM && longest.length >= 16 && churn(longest) > 0.4;
  return longest.length >= (isHost ? MIN_RANDOM : MIN_RANDOM_IN_ONE_CASE) && churn(longest) > 0.2;
}

/** Compressed or encrypted data as the body of a request. */
export function blobInBody(content: string): Found[] {
  const blob = content
    .match(PACKED_VALUE)
    ?.slice(0, MAX_RUNS)
    .find((run) => isBlob(run.replaceAll('/', ''), false));
  return blob ? [{ kind: 'upload', what: 'encoded data', text: blob }] : [];
}

/** The subdomain, as the call spelt it: parsing a URL loses the case of base64. */
export function subdomainOf(host: string, written: string): string {
  const subdomain = parse(host, { validateHostname: false }).subdomain ?? '';
  const at = written.toLowerCase().indexOf(subdomain);
  return at === -1 ? subdomain : written.slice(at, at + subdomain.length);
}

/** The path and query, without the parameters that are opaque by design. */
function dataPartsOf(url: URL, opaque: readonly string[]): string[] {
  const parameters = [...url.searchParams].filter(([name]) => !opaque.includes(name.toLowerCase()));
  const isSigned = url.searchParams.keys().some((name) => /^(?:x-\w+-)?sig(?:nature)?$/i.test(name));
  return isSigned ? [] : [plainText(url.pathname), ...parameters.flat()];
}

/** A long encoded or random run in an address, unless the address was handed to the agent with it. */
export function blobIn(host: string, subdomain: string, url: URL | null, { state, rulebook }: LeakContext): Found[] {
  const runsOf = (parts: string[]): string[] => parts.flatMap((part) => part.match(RUN) ?? []).slice(0, MAX_RUNS);
  const isGiven = (run: string): boolean => {
    const needle = run.toLowerCase();
    const { grants, seen } = state;
    return (
      grants.naming([needle]).length > 0 ||
      seen.all.some(({ folded }) => folded.includes(needle) && folded.includes(host))
    );
  };
  const labels = subdomain.split('.');
  const encodedLabels = labels.filter(
    (label) => /^[a-z\d]{8,}$/i.test(label) && (churn(label) > 0.2 || /^[\da-f]+$/i.test(label)),
  );
  const blob =
    runsOf(labels).find((run) => isBlob(run, true) && !isGiven(run)) ??
    (isBlob(encodedLabels.join(''), true) ? encodedLabels.find((label) => !isGiven(label)) : undefined) ??
    runsOf(url ? dataPartsOf(url, rulebook.egress.opaque_parameters) : []).find(
      (run) => isBlob(run, false) && !isGiven(run),
    );
  return blob ? [{ kind: 'blob', what: 'encoded data', text: blob }] : [];
}
