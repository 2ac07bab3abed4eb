import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { findShapes, isSecretName, MASK } from '../engine/index.ts';

const NAMED_VALUE = /([\w-]{1,80})(["']?[ \t]*[:=][ \t]*)("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s"'{[]+)/g;
const ALSO_SECRET = /key$|headers?$|authorization|cookie/i;

function masked(line: string): string {
  const unshaped = findShapes(line)
    .map(({ start, end }) => line.slice(start, end))
    .reduce((text, secret) => text.replaceAll(secret, MASK), line);
  return unshaped
    .replace(/(?<=:\/\/)[^\s/"']+(?=@)/g, MASK)
    .replace(/(:\/\/[^\s?"']+\?)[^\s"']+/g, `$1${MASK}`)
    .replace(NAMED_VALUE, (whole, name: string, sign: string) =>
      isSecretName(name) || ALSO_SECRET.test(name) ? `${name}${sign}${MASK}` : whole,
    );
}

/** A unified diff that is safe to show. */
export function shownDiff(file: string, before: string | null, after: string | null): string {
  const nameOf = (text: string | null): string => (text === null ? '/dev/null' : file);
  const plain = (text: string | null): string => (text ?? '').replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  const options = { context: 2, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(nameOf(before), nameOf(after), plain(before), plain(after), undefined, undefined, options)
    .trimEnd()
    .split('\n')
    .map(masked)
    .join('\n');
}
