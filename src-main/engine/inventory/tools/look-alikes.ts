/** Cyrillic and Greek letters, and digits, that pass for the Latin letter beside them. */
const PASSES_FOR = new Map(
  'аa αa вb сc ϲc ԁd еe εe ɡg һh нh іl ιl ıl il 1l јj кk κk мm ոn оo οo 0o рp ρp ԛq ѕs тt τt υu νv ԝw хx χx уy'
    .split(' ')
    .map((pair) => [pair.charAt(0), pair.charAt(1)]),
);

/** The same for `sendEmail` and `send_email`, which differ in style only. */
export const spellingOf = (name: string): string => name.toLowerCase().replace(/[_.\s-]/g, '');

/** The same for names that a reader would take for each other. */
export const appearanceOf = (name: string): string =>
  spellingOf(name.normalize('NFKD'))
    .replace(/[\p{M}\p{Cf}]/gu, '')
    .replace(/./gu, (letter) => PASSES_FOR.get(letter) ?? letter)
    .replaceAll('rn', 'm');
