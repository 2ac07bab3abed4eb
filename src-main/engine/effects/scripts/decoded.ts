import type { Trait } from '../../../../src-shared/effects.ts';
import type { Scope } from '../shell/scope.ts';
import type { Text } from '../shell/text.ts';

const MAX_DECODED = 32;
const DECODER =
  /^(?:rev|uudecode|(?:base(?:32|64|nc)|openssl) (?:.* )?(?:-[di]{0,2}d[di]{0,2}|--decode)|xxd (?:.* )?-r\w*)(?: |$)/i;

export function rememberDecoded(output: Text, { walk }: Scope): Text {
  if (walk.decoded.unshift(output) > MAX_DECODED) walk.decoded.pop();
  return output;
}

export function noteDecoded(words: Text[], output: Text, scope: Scope): void {
  const start = words.slice(0, 8).map(({ text }) => text.slice(-24).replace(/^.*\//s, ''));
  if (DECODER.test(start.join(' '))) rememberDecoded(output, scope);
}

/** Code counts as decoded when a line of it starts with a decoder's output. A decoded argument is only data. */
export function decodedTraits(code: Text, { walk }: Scope): Trait[] {
  const isDecoded = walk.decoded.some(({ text, exact, from }) => {
    const start = text.trim().slice(0, 200);
    if (start === '' || !`\n${code.text.trimStart()}`.includes(`\n${start}`)) return false;
    return exact || from.every((index) => code.from.includes(index));
  });
  return isDecoded ? ['decoded'] : [];
}
