// Control codes drive terminals; format characters reorder or hide text.
const ACTIVE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Makes hostile text safe to show, by spelling out each character that would act instead of print. */
export const inertText = (text: string): string =>
  text.replaceAll('\r\n', '\n').replace(ACTIVE, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);

/** The same on one line, cut to `limit` characters. */
export function inertLine(text: string, limit = 200): string {
  const line = inertText(text.slice(0, limit * 4).replace(/[ \t\r\n]+/g, ' ')).trim();
  return line.length > limit ? `${line.slice(0, limit - 1).toWellFormed()}…` : line;
}
