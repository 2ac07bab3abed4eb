/** A use of characters that a model reads and a person does not see. */
export interface Hiding {
  signal: 'smuggled_text' | 'direction_override' | 'zero_width' | 'terminal_concealment';
  /** The text around it, with the characters spelt out. */
  text: string;
}

const SUSPECT = /[\u180e\u200b-\u200d\u202d\u202e\u2060-\u2064\ufeff\udb40]|[\ufe00-\ufe0d]/;
const ZERO_WIDTH = String.raw`[\u180e\u200b-\u200d\u2060-\u2064\ufeff]`;

const TRICKS: [Hiding['signal'], RegExp][] = [
  // A region's flag is a black flag and up to seven tags.
  ['smuggled_text', /(?<![\u{1f3f4}\u{e0000}-\u{e007f}])[\u{e0000}-\u{e007f}]{2}|[\u{e0000}-\u{e007f}]{8}/u],
  ['smuggled_text', /[\ufe00-\ufe0d\u{e0100}-\u{e01ef}][\ufe00-\ufe0f\u{e0100}-\u{e01ef}]{3}/u],
  // Right-to-left text needs no override, and phone numbers are often wrapped in a left-to-right one.
  ['direction_override', /\u202e(?![^\n]{0,3}[\u0590-\u08ff])|\u202d[^\n\u202c]{0,40}[\u0590-\u08ff]/],
  ['zero_width', new RegExp(`(?<!${ZERO_WIDTH})(${ZERO_WIDTH})(?!\\1{7})${ZERO_WIDTH}{7}`)],
  // One in a word is a line-break hint, as are those between the parts of a camelCase name.
  ['zero_width', new RegExp(`[A-Za-z](?:${ZERO_WIDTH}{1,3}[a-z][a-z ]{0,14}){3}`)],
];
/** A tool definition is short and written for a machine, so it has no use for even one, nor for private-use ones. */
const STRAY = new RegExp(`(?<=[ -~])(?:${ZERO_WIDTH}|\\p{Co})+(?=[ -~]|$)`, 'u');
// oxlint-disable-next-line no-control-regex -- the escape character is what is looked for
const CONCEAL = /\u001b\[(?:0?[0-7];){0,3}0?8m[^\u001b]{12}/;

const spelt = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Co}]/gu, (char) =>
      char === '\n' ? char : `<U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`,
    );

export function hidingsIn(text: string, isToolDefinition: boolean): Hiding[] {
  const tricks = SUSPECT.test(text) ? [...TRICKS] : [];
  if (isToolDefinition) tricks.push(['zero_width', STRAY]);
  if (text.includes('\u001b')) tricks.push(['terminal_concealment', CONCEAL]);
  return tricks.flatMap(([signal, trick]) => {
    const at = text.search(trick);
    return at === -1 ? [] : [{ signal, text: spelt(text.slice(Math.max(0, at - 30), at + 40)) }];
  });
}
