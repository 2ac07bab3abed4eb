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

const ACTIVE_IN_JSON = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** JSON on one line that parses to the same value, and has no character that would act or hide instead of print. */
export const inertJson = (value: unknown): string =>
  JSON.stringify(value).replace(ACTIVE_IN_JSON, (char) => char.split('').map(escaped).join(''));
