import { applyEdits, createScanner, findNodeAtLocation, modify, type ParseError, parse, parseTree } from 'jsonc-parser';
import type { Keys } from '../agents/wiring.ts';

export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw Object.assign(new SyntaxError(), { line: text.slice(0, errors[0].offset).split('\n').length });
  return value === undefined ? {} : value;
}

function commaAfter(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** The library's own removal takes the neighbouring comments with it. */
function remove(text: string, keys: Keys): string {
  const root = parseTree(text);
  const value = root && findNodeAtLocation(root, keys);
  if (!value) return text;
  const node = value.parent?.type === 'property' ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const end = node.offset + node.length;
  const comma = commaAfter(text, end) ?? (previous && commaAfter(text, previous.offset + previous.length));
  const lead = text.slice(0, node.offset);
  const staysOnLine = /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(end));
  const start = staysOnLine ? lead.replace(/\r?\n[ \t]*$/, '').length : node.offset;
  const cuts = [{ offset: start, length: end - start, content: '' }];
  return applyEdits(text, comma === undefined ? cuts : [...cuts, { offset: comma, length: 1, content: '' }]);
}

/** Changes a text, or the start of a list of texts, and leaves the layout around it as it is. */
function spliced(text: string, keys: Keys, value: unknown): string | undefined {
  const root = parseTree(text);
  const node = root && findNodeAtLocation(root, keys);
  const replace = (start: number, end: number, content: string): string =>
    text.slice(0, start) + content + text.slice(end);
  if (node?.type === 'string' && typeof value === 'string') {
    return replace(node.offset, node.offset + node.length, JSON.stringify(value));
  }
  if (node?.type !== 'array' || !Array.isArray(value)) return undefined;
  const items = node.children ?? [];
  let kept = 0;
  while (kept < value.length && items.at(-1 - kept)?.value === value.at(-1 - kept)) kept++;
  const [first, firstKept] = [items[0], items[items.length - kept]];
  if (!first || !firstKept) return undefined;
  const gap = /\s*$/.exec(text.slice(node.offset, first.offset))?.[0] || ' ';
  const added = value.slice(0, -kept).map((item) => `${JSON.stringify(item)},${gap}`);
  return replace(first.offset, firstKept.offset, added.join(''));
}

export function setInJsonc(text: string, keys: Keys, value: unknown, eol: string): string {
  if (value === undefined) return remove(text, keys);
  const inPlace = spliced(text, keys, value);
  if (inPlace !== undefined) return inPlace;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const insertSpaces = !indent.startsWith('\t');
  const formattingOptions = { eol, insertSpaces, tabSize: insertSpaces ? indent.length : 4 };
  const base = text === '' ? `{}${eol}` : text;
  return applyEdits(base, modify(base, keys, value, { formattingOptions }));
}
