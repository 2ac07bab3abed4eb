import { plainText } from './reveal.ts';

const MAX_POSITIONS = 16;

const continuesBefore = (text: string, at: number): boolean => /[\w-]$/.test(text.slice(Math.max(0, at - 1), at));
const continuesAfter = (text: string, at: number): boolean =>
  /^(?:[\w@-]|\.[a-z\d]{2,6}\b)/.test(text.slice(at, at + 8));

/** Whether `text` has this name by itself. In ".vscode/settings.json", "settings.json" is one file and no other. */
export const standsAlone = (name: string, text: string): boolean =>
  positionsOf(name, text).some((at) => !/\w\/$/.test(text.slice(Math.max(0, at - 2), at)));

/** Where `needle` stands in `text` as a whole value: "example.com" is not in "my-example.com". Both are lower-case. */
export function positionsOf(needle: string, text: string): number[] {
  const positions: number[] = [];
  for (let at = text.indexOf(needle); at !== -1; at = text.indexOf(needle, at + needle.length)) {
    if (continuesBefore(text, at) || continuesAfter(text, at + needle.length)) continue;
    if (positions.push(at) >= MAX_POSITIONS) break;
  }
  return positions;
}

export const needleOf = (text: string): string => plainText(text).toLowerCase().trim();
